import { mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { z } from 'zod';
import { UserError } from '../../../common/errors';
import { record } from '../record/record';
import { openTrace, type Closable } from '../trace/file';
import type { Trace } from '../trace/model';

const launchSchema = z.object({
  trace: z.string().min(1).optional(),
  program: z.string().min(1).optional(),
  args: z.array(z.string()).default([]),
  cwd: z.string().default('.'),
  /** Null removes a variable. */
  env: z.record(z.string(), z.string().nullable()).default({}),
});

type Launch = z.infer<typeof launchSchema>;

export interface LaunchHost {
  print(category: 'stdout' | 'stderr' | 'console', text: string): void;
  /** Aborted when the user ends the debugging, which ends the program too. */
  disconnected: AbortSignal;
}

function parseLaunch(attributes: unknown): Launch {
  const parsed = launchSchema.safeParse(attributes);
  if (parsed.success) return parsed.data;
  const problems = parsed.error.issues.map((issue) => `"${issue.path.join('.')}": ${issue.message}`);
  throw new UserError(`the launch configuration is wrong at ${problems.join('; ')}`);
}

async function recordTo(output: string, program: string, launch: Launch, host: LaunchHost): Promise<Trace & Closable> {
  const variables = Object.entries({ ...process.env, ...launch.env });
  const { warnings } = await record({
    program,
    args: launch.args,
    output,
    cwd: path.resolve(launch.cwd),
    env: Object.fromEntries(variables.map(([name, value]) => [name, value ?? undefined])),
    stdio: ['ignore', 'pipe', 'pipe'],
    onStart(child) {
      for (const stream of ['stdout', 'stderr'] as const) {
        child[stream]?.setEncoding('utf8').on('data', (text: string) => host.print(stream, text));
      }
      const kill = (): boolean => child.kill('SIGKILL');
      if (host.disconnected.aborted) kill();
      else host.disconnected.addEventListener('abort', kill);
    },
  });
  const trace = openTrace(output);
  for (const warning of warnings) if (!trace.gaps.includes(warning)) host.print('console', `${warning}\n`);
  return trace;
}

/** Opens the trace that a launch names, after recording it if the launch names a program. */
export async function traceToReplay(attributes: unknown, host: LaunchHost): Promise<Trace & Closable> {
  const launch = parseLaunch(attributes);
  const file = launch.trace && path.resolve(launch.cwd, launch.trace);
  if (launch.program === undefined) {
    if (file === undefined) throw new UserError('a launch needs a "trace" to replay or a "program" to record');
    return openTrace(file);
  }
  if (file !== undefined) return recordTo(file, launch.program, launch, host);

  // An open file outlives its name, so nothing is left behind however the adapter ends.
  const folder = await mkdtemp(path.join(tmpdir(), 'landingpad-'));
  try {
    return await recordTo(path.join(folder, 'recording.unwind'), launch.program, launch, host);
  } finally {
    await rm(folder, { recursive: true, force: true });
  }
}
