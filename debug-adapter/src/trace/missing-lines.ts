/** Notices throws that have no file and line, and says how to get them. */
import { baseName } from '../../../common/paths';
import type { Route } from './model';
import { isLibraryCode, siteOf } from './own-code';

const mostNamed = 3;

export class MissingLines {
  private readonly modules = new Set<string>();

  constructor(routes: readonly Route[] = []) {
    for (const route of routes) this.note(route);
  }

  /** The reader of a crash log has advice of its own. */
  note(route: Route): void {
    const site = siteOf(route);
    if (!route.fromCrashLog && site.file === undefined && site.module !== undefined && !isLibraryCode(site))
      this.modules.add(baseName(site.module));
  }

  /** One line for a whole run, or none. */
  get advice(): string[] {
    const { modules } = this;
    if (modules.size === 0) return [];
    const more = modules.size > mostNamed ? ` and ${modules.size - mostNamed} more` : '';
    const names = [...modules].slice(0, mostNamed).join(', ') + more;
    return [
      `Debug information is missing for ${names}. For files and lines, compile with -g, install the debug symbols or set DEBUGINFOD_URLS, and record again.`,
    ];
  }
}
