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
