/** Follows `#if` and its kin. The macros of the build are unknown, so only a literal condition is decided. */

export interface Lines {
  line: number;
  lastLine: number;
}

export const covers = ({ line, lastLine }: Lines, at = 0): boolean => line <= at && at <= lastLine;

interface Conditional {
  /** Whether the current branch is compiled, if that is known. */
  isOn: boolean | undefined;
  /** Whether it or an earlier one is. */
  isTaken: boolean | undefined;
  branch: Lines;
}

const directivePattern = /^\s*#\s*(if|elif|else|endif)(?:n?def)?\b\s*(?:([01])\s*(?:$|\/[/*]))?/;

export class Conditionals {
  private readonly open: Conditional[] = [];

  get isOff(): boolean {
    return this.open.some(({ isOn }) => isOn === false);
  }

  /** The innermost branch that may or may not be compiled. Its last line is filled in when it ends. */
  get branch(): Lines | undefined {
    return this.open.findLast(({ isOn }) => isOn === undefined)?.branch;
  }

  /** Ignores any text but a conditional directive. */
  read(text: string, line: number): void {
    const [, keyword, literal] = directivePattern.exec(text) ?? [];
    if (keyword === undefined) return;
    const ended = keyword === 'if' ? undefined : this.open.pop();
    if (ended) ended.branch.lastLine = line;
    if (keyword === 'endif') return;
    const wasTaken = ended ? ended.isTaken : false;
    const holds = keyword === 'else' || (literal === undefined ? undefined : literal === '1');
    const branch = { line, lastLine: Infinity };
    if (wasTaken || holds === false) this.open.push({ isOn: false, isTaken: wasTaken, branch });
    else this.open.push({ isOn: wasTaken === false ? holds : undefined, isTaken: holds, branch });
  }
}
