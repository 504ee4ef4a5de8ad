// A function that asks what a JSON or YAML document or a `std::any` holds is taken to ask all that its later reads assume.
import { isBoolean } from '../../platform/known-types';
import type { Callee } from '../../semantics/names';
import type { Call } from '../../syntax/model';
import type { Operand, Place } from '../graph/graph';

/** What a function has asked, in the part of it that has been built. */
export class ShapeQuestions {
  private hasAsked = false;
  /** To ask for one key says nothing of another. Undefined stands for a key that is worked out, and so may be any. */
  private readonly keys = new Set<string | undefined>();
  /** The variables that it has given to a predicate of the project, which may ask anything. */
  private readonly examined = new Set<Place | undefined>();

  /** Notes what a call asks, and gives its callee without the throws that earlier questions rule out. */
  settle(callee: Callee, { args: [first] }: Call, args: readonly Operand[], receiver?: Operand): Callee {
    if (callee.definitions.length > 0 && isBoolean(callee.returns?.name))
      for (const { place } of args) if (place) this.examined.add(place);
    if (!callee.shape) return callee;

    const key = first?.kind === 'literal' ? first.text : undefined;
    if (callee.shape === 'tested' && first) this.keys.add(key);
    const isExamined = this.examined.has((receiver?.place?.whole?.object ?? receiver ?? args[0])?.place);
    this.hasAsked ||= callee.shape === 'tested' || isExamined;
    const isKnown = isExamined || key === undefined || this.keys.has(key) || this.keys.has(undefined);
    return callee.shape === 'assumed' && this.hasAsked && isKnown ? { ...callee, conventional: {} } : callee;
  }
}
