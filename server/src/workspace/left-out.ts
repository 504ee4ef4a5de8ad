// The sources that are read for what they declare and throw, but are not reported on.
import path from 'node:path';
import { isInside } from '../../../common/folders';
import { groupBy } from '../../../common/groups';
import { remember } from '../../../common/remember';
import { Vendored } from '../builds/vendored';
import { matcher } from '../disk/sources';
import type { Settings } from '../settings/schema';

export interface LeftOut {
  /** A file or a folder. */
  readonly file: string;
  readonly reason: string;
  /** How many sources it stands for. */
  readonly files: number;
}

type Cause = Omit<LeftOut, 'files'>;

export class Omissions {
  private readonly vendored: Vendored;
  private readonly isListed: (file: string) => boolean;
  private readonly isWanted: (file: string) => boolean;
  private readonly unbuilt: ReadonlySet<string>;
  private readonly ofFolder = new Map<string, readonly Cause[]>();

  constructor(
    private readonly root: string,
    settings: Settings,
    listed: readonly string[],
    unbuilt: readonly string[],
  ) {
    this.vendored = new Vendored(root, listed);
    this.isListed = matcher(root, settings.vendored);
    this.isWanted = matcher(root, settings.reportOn);
    this.unbuilt = new Set(unbuilt);
  }

  /** Why a source is not reported on. `asked` are the paths that the user named, which lifts any cause that holds one. */
  causeFor(file: string, asked: readonly string[] = []): Cause | undefined {
    if (this.isWanted(file) || this.vendored.isMarked(file) === false) return undefined;
    const reason = this.unbuilt.has(file)
      ? 'no .mmp builds it'
      : (this.statedReason(file) ?? this.vendored.reasonForFile(file));
    const causes = [...this.causesIn(path.dirname(file)), ...(reason ? [{ file, reason }] : [])];
    const holders = asked.filter((each) => isInside(each, file));
    return causes.find((cause) => !holders.some((holder) => isInside(cause.file, holder)));
  }

  /** Parts the sources into those to report on, and the causes of the rest. */
  part(sources: readonly string[], asked: readonly string[]): { files: string[]; leftOut: LeftOut[] } {
    const judged = sources.map((file) => ({ file, cause: this.causeFor(file, asked) }));
    const files = judged.flatMap(({ file, cause }) => (cause ? [] : file));
    // Whoever checks a project that is nothing but other projects means those.
    if (files.length === 0) return { files: [...sources], leftOut: [] };
    const causes = groupBy(
      judged.flatMap(({ cause }) => cause ?? []),
      ({ file }) => file,
    );
    return { files, leftOut: [...causes.values()].map((alike) => ({ ...alike[0], files: alike.length })) };
  }

  /** Those of the folder and of the folders above it, outermost first. */
  private causesIn(folder: string): readonly Cause[] {
    if (folder === this.root || !isInside(this.root, folder)) return [];
    return remember(this.ofFolder, folder, () => {
      const reason = this.statedReason(folder) ?? this.vendored.reasonForFolder(folder);
      return [...this.causesIn(path.dirname(folder)), ...(reason ? [{ file: folder, reason }] : [])];
    });
  }

  /** A glob matches all that lies in a folder, so only the outermost match is a cause. */
  private statedReason(file: string): string | undefined {
    const startsAt = (matches: (each: string) => boolean | undefined): boolean =>
      matches(file) === true && (path.dirname(file) === this.root || !matches(path.dirname(file)));
    if (startsAt(this.isListed)) return 'the settings list it as vendored';
    return startsAt((each) => this.vendored.isMarked(each)) ? '.gitattributes marks it as vendored' : undefined;
  }
}
