/** Completes launch configurations. The adapter itself is started as package.json says. */
import { randomUUID } from 'node:crypto';
import path from 'node:path';
import { debug, window, workspace, type DebugConfiguration, type Disposable, type WorkspaceFolder } from 'vscode';
import { requireTrust } from '../base/commands';
import { fileChoice, findPrograms, findTraces, pickOrBrowse, traceExtension } from './targets';

export const debugType = 'landingpad';

/** The attributes of docs/replay.md. */
export interface Launch extends DebugConfiguration {
  trace?: string;
  program?: string;
  args?: string[];
  cwd?: string;
  env?: Record<string, string | null>;
  throwHelpers?: string[];
}

/** Replays a trace or a log, and records anything else. */
export function launchFor(file: string): Launch {
  const name = path.basename(file);
  const target = [traceExtension, '.log', '.txt'].includes(path.extname(name).toLowerCase())
    ? { trace: file }
    : { program: file };
  return { type: debugType, request: 'launch', name, ...target };
}

async function askForLaunch(folder: WorkspaceFolder | undefined): Promise<Launch | undefined> {
  const choices = Promise.all([findPrograms(folder), findTraces(folder)]).then((files) => {
    return files.flat().map((file) => fileChoice(file, launchFor(file)));
  });
  return pickOrBrowse('A program to record, or a trace to replay', choices, launchFor);
}

/** Marks a launch that is to be handed back once it is ready, and not started. */
const ticketAttribute = '__landingpadTicket';
const preparedLaunches = new Map<unknown, Launch>();

/**
 * Does all that F5 does before it starts a debugger: saves files, fills in variables and runs the build task. VS Code
 * has no other way to ask for that. Gives nothing if the build failed or the user gave up.
 */
export async function prepareLaunch(folder: WorkspaceFolder | undefined, launch: Launch): Promise<Launch | undefined> {
  const ticket = randomUUID();
  await debug.startDebugging(folder, { ...launch, [ticketAttribute]: ticket });
  const prepared = preparedLaunches.get(ticket);
  preparedLaunches.delete(ticket);
  return prepared;
}

export function registerLaunches(): Disposable {
  return debug.registerDebugConfigurationProvider(debugType, {
    // With no launch.json, the configuration is empty.
    resolveDebugConfiguration: (folder, launch: Launch) => (launch.request ? launch : askForLaunch(folder)),

    resolveDebugConfigurationWithSubstitutedVariables(folder, launch: Launch) {
      if (launch.program !== undefined) requireTrust();
      const base = folder?.uri.fsPath ?? path.dirname(window.activeTextEditor?.document.fileName ?? '.');
      const configured = workspace.getConfiguration('landingpad', folder).get<string[]>('throwHelpers', []);
      const throwHelpers = [configured, launch.throwHelpers ?? []].flat();
      const complete = { ...launch, throwHelpers, cwd: path.resolve(base, launch.cwd ?? '.') };
      if (!(ticketAttribute in launch)) return complete;
      preparedLaunches.set(launch[ticketAttribute], complete);
      return undefined;
    },
  });
}

/** The folder's launch configurations that name a program. */
export function recordingLaunches(folder: WorkspaceFolder): Launch[] {
  const launches = workspace.getConfiguration('launch', folder).get<Launch[]>('configurations', []);
  return launches.filter(({ type, program }) => type === debugType && program !== undefined);
}
