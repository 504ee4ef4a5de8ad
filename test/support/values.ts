import { readdirSync, symlinkSync } from 'node:fs';
import path from 'node:path';
import { recorderEnv } from './recording';
import { scratchFolder } from './scratch';

let tools: string | undefined;

/** Has the system's programs on its path, except for gdb. */
export function envWithoutGdb() {
  if (!tools) {
    tools = scratchFolder();
    for (const name of readdirSync('/usr/bin').filter((each) => each !== 'gdb'))
      symlinkSync(path.join('/usr/bin', name), path.join(tools, name));
  }
  return { ...recorderEnv, PATH: tools };
}

/** The variables of the innermost frame of a function, in what `show` prints as JSON. */
export function variablesIn({ stack }, name: string) {
  const { variables } = stack.find((frame) => frame.function?.replace(/[([].*/, '') === name);
  return variables && Object.fromEntries(variables.map((each) => [each.name, each.value ?? each.missing]));
}
