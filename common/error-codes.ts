/** Symbian's system-wide error codes, which count down from 0. */
const names = `
  KErrNone KErrNotFound KErrGeneral KErrCancel KErrNoMemory KErrNotSupported KErrArgument KErrTotalLossOfPrecision
  KErrBadHandle KErrOverflow KErrUnderflow KErrAlreadyExists KErrPathNotFound KErrDied KErrInUse
  KErrServerTerminated KErrServerBusy KErrCompletion KErrNotReady KErrUnknown KErrCorrupt KErrAccessDenied
  KErrLocked KErrWrite KErrDisMounted KErrEof KErrDiskFull KErrBadDriver KErrBadName KErrCommsLineFail
  KErrCommsFrame KErrCommsOverrun KErrCommsParity KErrTimedOut KErrCouldNotConnect KErrCouldNotDisconnect
  KErrDisconnected KErrBadLibraryEntryPoint KErrBadDescriptor KErrAbort KErrTooBig KErrDivideByZero KErrBadPower
  KErrDirFull KErrHardwareNotAvailable KErrSessionClosed KErrPermissionDenied KErrExtensionNotSupported
  KErrCommsBreak KErrNoSecureTime KErrCorruptSurrogateFound
`
  .trim()
  .split(/\s+/);

/** For example, `KErrNoMemory` for -4. A component's own code has no name here. */
export function errorName(code: number): string | undefined {
  return names[-code];
}

/** For example, "KErrNoMemory (-4)". */
export function describeErrorCode(code: number): string {
  const name = errorName(code);
  return name === undefined ? String(code) : `${name} (${code})`;
}
