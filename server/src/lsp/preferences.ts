// What a person wants shown. Unlike the project's settings, none of it changes a finding.
import * as z from 'zod';

const on = z.boolean().catch(true);

export const preferencesSchema = z.object({
  diagnostics: z.enum(['workspace', 'openFiles']).catch('workspace'),
  hover: on,
  codeLens: on,
  callHierarchy: on,
  inlayHints: z
    .object({ pops: on, hiddenFailures: on, depth: z.boolean().catch(false) })
    .catch({ pops: true, hiddenFailures: true, depth: false }),
});

export type Preferences = z.infer<typeof preferencesSchema>;

/**
 * How the editor decodes a file that has no byte order mark. With `other`, only ASCII is known to be read correctly.
 */
export type EditorEncoding = 'utf-8' | 'utf-16' | 'other';

/** Reads the encoding from VS Code's `files` settings, which other editors lack. */
export function editorEncodingOf({ encoding, autoGuessEncoding }: Record<string, unknown>): EditorEncoding {
  if (encoding === 'utf16le' || encoding === 'utf16be') return 'utf-16';
  return (encoding === 'utf8' || encoding === 'utf8bom') && !autoGuessEncoding ? 'utf-8' : 'other';
}
