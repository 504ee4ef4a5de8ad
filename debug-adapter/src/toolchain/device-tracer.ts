import { spacelessSources } from './native-cache';

/** What to add to the end of an .mmp file. SOURCEPATH applies to every SOURCE after it. */
export async function tracerProjectLines(): Promise<string[]> {
  const folder = await spacelessSources('symbian');
  return [`USERINCLUDE ${folder}`, `SOURCEPATH ${folder}`, 'SOURCE landingpad.cpp', 'LIBRARY euser.lib efsrv.lib'];
}
