import { readFile } from 'node:fs/promises';
import path from 'node:path';
import { legacyHookDecode } from '@exodus/bytes/encoding.js';
import { parse, printParseErrorCode, type ParseError } from 'jsonc-parser';
import * as z from 'zod';
import { describeError, UserError } from '../../../common/errors';
import { RULES } from '../rules/all';
import { baseSettingsSchema, SETTINGS_FILE, severitySchema, type Settings } from '../settings/schema';

export const settingsSchema = baseSettingsSchema.extend({
  rules: z
    .strictObject(
      Object.fromEntries(RULES.map(({ name, summary }) => [name, severitySchema.optional().describe(summary)])),
    )
    .default({})
    .describe('The severity of each rule.'),
});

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
