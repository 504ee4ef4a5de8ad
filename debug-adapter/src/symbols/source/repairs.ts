/** Takes out of g++'s debug information what the source shows to be false. */
import type { Frame } from '../../trace/model';
import { isOwnCode } from '../../trace/own-code';
import { covers } from './conditionals';
import { ownName, type SourceFiles } from './source-files';

/** Code that g++ gives no line seems to have that of the code before it, which may be another function's. */
function hasStrayLine(frame: Frame, sources: SourceFiles): boolean {
  const namesakes = isOwnCode(frame) ? sources.namesakesOf(frame) : [];
  const isAstray = namesakes.length > 0 && !namesakes.some((outline) => covers(outline, frame.line));
  return isAstray && sources.functionsOnLine(frame).length > 0;
}

/**
 * g++ may split a function in two. The first part then seems to call the function itself, from the line that
 * declares it or from none.
 */
function callsOwnPart(caller: Frame, callee: Frame | undefined, sources: SourceFiles): boolean {
  if (!callee || callee.file !== caller.file) return false;
  const name = ownName(caller.function);
  if (name === '' || ownName(callee.function) !== name) return false;
  const outline = sources.functionAt([callee], 0);
  if (!outline) return false;
  // An inlined function that is local to its file has a bare name.
  if (caller.line === undefined) return caller.function === callee.function || caller.function === name;
  const mentions = (sources.lineAt(caller) ?? '').match(/\w+(?= *\()/g)?.filter((word) => word === name) ?? [];
  return caller.line === outline.line && mentions.length <= 1;
}

/** Takes the source frames at one address, innermost first. */
export function repairFrames(frames: readonly Frame[], sources: SourceFiles): Frame[] {
  const repaired: Frame[] = [];
  for (const frame of frames) {
    const callee = repaired.at(-1);
    if (!callee) repaired.push(hasStrayLine(frame, sources) ? { ...frame, line: undefined } : frame);
    else if (callsOwnPart(frame, callee, sources)) repaired.splice(-1, 1, { ...frame, line: callee.line });
    else repaired.push(frame);
  }
  return repaired;
}

/** The source frames at a call, without the inlined first part of the function that is called. */
export function withoutSplitCall(frames: Frame[], callee: Frame | undefined, sources: SourceFiles): Frame[] {
  const [caller] = frames;
  return caller?.inlined && callsOwnPart(caller, callee, sources) ? frames.slice(1) : frames;
}
