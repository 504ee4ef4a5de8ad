import type * as z from 'zod';
import { UserError } from '../../../common/errors';

export function parseArguments<T>(schema: z.ZodType<T>, args: unknown, what = 'the request'): T {
  const parsed = schema.safeParse(args);
  if (parsed.success) return parsed.data;
  const problems = parsed.error.issues.map((issue) => `"${issue.path.join('.')}": ${issue.message}`);
  throw new UserError(`${what} is wrong at ${problems.join('; ')}`);
}
