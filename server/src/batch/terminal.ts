/** How a batch keeps the person who started it informed. */
export interface Terminal {
  warn(line: string): void;
  /** Does the work for each file in turn, and shows how far it has come. */
  withProgress<R>(title: string, files: readonly string[], work: (file: string) => R): R[];
}
