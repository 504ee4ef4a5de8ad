import { readFile } from 'node:fs/promises';
import path from 'node:path';
import { legacyHookDecode, normalizeEncoding } from '@exodus/bytes/encoding.js';
import { parse, printParseErrorCode, type ParseError } from 'jsonc-parser';
import * as z from 'zod';
import { describeError, UserError } from '../../../common/errors';
import { RULES } from '../rules/all';
import { SEVERITIES } from '../diagnostics/rule';
import { apiEntrySchema } from '../platform/api';

export const SETTINGS_FILE = 'landingpad.json';

export const settingsSchema = z.strictObject({
  $schema: z.string().optional(),
  dialect: z
    .enum(['auto', 'symbian', 'standard'])
    .default('auto')
    .describe('Whether the Symbian rules apply. `auto` looks for its idioms.'),
  encoding: z
    .string()
    .refine(
      (label) => ![null, 'replacement'].includes(normalizeEncoding(label)),
      'not the name of an encoding, such as "windows-1252" or "gbk"',
    )
    .default('utf-8')
    .describe('The encoding of files that have no byte order mark.'),
  exclude: z
    .array(z.string())
    .default([])
    .describe('Globs, relative to this file, of sources that are not read at all.'),
  defines: z
    .record(z.string(), z.boolean())
    .default({})
    .describe('Preprocessor names that are always (true) or never (false) defined.'),
  rules: z
    .strictObject(
      Object.fromEntries(
        RULES.map(({ name, summary }) => [
          name,
          z
            .enum([...SEVERITIES, 'off'])
            .optional()
            .describe(summary),
        ]),
      ),
    )
    .default({})
    .describe('The severity of each rule.'),
  exceptions: z
    .strictObject({
      main: z.boolean().default(false).describe('Report an exception that escapes `main`.'),
      outOfMemory: z
        .boolean()
        .default(false)
        .describe('Count `std::bad_alloc` from `new` and from containers that grow.'),
    })
    .prefault({})
    .describe('Which C++ exceptions count.'),
  api: z
    .record(z.string(), apiEntrySchema)
    .default({})
    .describe('What functions do, by `Class::Function`. `*` and `|` make patterns.'),
  baseline: z
    .string()
    .default('landingpad-baseline.json')
    .describe('The file of accepted findings, relative to this one.'),
});

export type Settings = z.infer<typeof settingsSchema>;

/** Reads the JSON in a file, with comments allowed, and checks its shape. Undefined if there is no such file. */
export async function readJsonFile<T>(file: string, schema: z.ZodType<T>): Promise<T | undefined> {
  const bytes = await readFile(file).catch((error: unknown) => {
    if ((error as NodeJS.ErrnoException).code === 'ENOENT') return undefined;
    throw new UserError(`cannot read ${file}: ${describeError(error)}`);
  });
  if (!bytes) return undefined;
  const text = legacyHookDecode(bytes);
  const errors: ParseError[] = [];
  const json: unknown = parse(text, errors, { allowTrailingComma: true, allowEmptyContent: true });
  const [error] = errors;
  if (error)
    throw new UserError(
      `${file}:${text.slice(0, error.offset).split('\n').length}: not valid JSON (${printParseErrorCode(error.error)})`,
    );
  return validate(json ?? {}, schema, file);
}

export function validate<T>(json: unknown, schema: z.ZodType<T>, source: string): T {
  const result = schema.safeParse(json);
  if (result.success) return result.data;
  const [issue] = result.error.issues;
  const key = [...(issue?.path ?? []), ...(issue?.code === 'unrecognized_keys' ? issue.keys.slice(0, 1) : [])].join(
    '.',
  );
  const problem = issue?.code === 'unrecognized_keys' ? 'no such key' : issue?.message;
  throw new UserError(`${source}: ${key ? `"${key}": ` : ''}${problem ?? ''}`);
}

/** The project's own file outranks `fallbacks`, which an editor may supply. */
export async function loadSettings(root: string, fallbacks: Record<string, unknown> = {}): Promise<Settings> {
  const file = path.join(root, SETTINGS_FILE);
  const own = await readJsonFile(file, z.record(z.string(), z.unknown()));
  validate(fallbacks, settingsSchema, "the editor's settings");
  return validate({ ...fallbacks, ...own }, settingsSchema, file);
}
