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

/** The meaning of each of those names, in the same order. */
const meanings = [
  'no error.',
  'the thing that was asked for was not found.',
  'something went wrong, and no other code fits.',
  'the request was cancelled.',
  'memory has run out.',
  'this object or device does not do that.',
  'an argument is out of range.',
  'a calculation has lost all its precision.',
  'the handle does not refer to an open object.',
  'a number is too large, or a buffer too small for what is put in it.',
  'a number is too small, or there is less data than was needed.',
  'something of that name exists already.',
  'a folder on the path does not exist.',
  'the thread behind a handle has ended.',
  'something else has it open or locked.',
  'the server has ended, so its sessions are dead.',
  'the server has no free slot for the message.',
  'the operation has finished; this need not be a failure.',
  'the device or object is not ready, such as a drive with no card in it.',
  'the device or format is not recognised.',
  'the data is damaged.',
  'the object may not be used in that way, such as a write to a read-only file.',
  'the file or a part of it is locked.',
  'not all of the data could be written.',
  'the volume was removed while it was in use.',
  'the end of the file came too soon.',
  'the disk is full.',
  'the driver is of the wrong kind.',
  'the name is not well formed.',
  'the communication line has failed.',
  'a frame arrived damaged on a serial line.',
  'serial data arrived faster than it was read.',
  'a parity check failed on a serial line.',
  'the time allowed has run out.',
  'the connection could not be made.',
  'the connection could not be closed.',
  'the connection has been lost.',
  'the library lacks the entry point that was asked for.',
  'a descriptor in a message is not valid.',
  'the operation was abandoned.',
  'a number or an object is too big.',
  'a division by zero.',
  'there is too little power for it.',
  'the folder can hold no more entries.',
  'the hardware is absent or in use.',
  'the session was closed while the request was pending.',
  'the process lacks a capability that platform security requires.',
  'the extension that was asked for is not implemented.',
  'a break was seen on a serial line.',
  'no trusted source of time is available.',
  'the text holds half of a surrogate pair.',
];

/** For example, `KErrNoMemory` for -4. A component's own code has no name here. */
export function errorName(code: number): string | undefined {
  return names[-code];
}

export function errorCode(name: string): number | undefined {
  const index = names.indexOf(name);
  return index < 0 ? undefined : 0 - index;
}

export function errorMeaning(code: number): string | undefined {
  return meanings[-code];
}

/** For example, "KErrNoMemory (-4)". */
export function describeErrorCode(code: number): string {
  const name = errorName(code);
  return name === undefined ? String(code) : `${name} (${code})`;
}
