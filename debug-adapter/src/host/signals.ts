/** The signals from number 1 on, as Linux numbers them. The system that reads a log may number them otherwise. */
const signalNames = `HUP INT QUIT ILL TRAP ABRT BUS FPE KILL USR1 SEGV USR2 PIPE ALRM TERM STKFLT
  CHLD CONT STOP TSTP TTIN TTOU URG XCPU XFSZ VTALRM PROF WINCH IO PWR SYS`.split(/\s+/);

export function signalName(signal: number): string {
  const name = signalNames[signal - 1];
  return name === undefined ? `signal ${signal}` : `SIG${name}`;
}

export function signalNumber(name: string): number {
  return signalNames.indexOf(name.replace(/^SIG/, '')) + 1 || Number(name.replace(/^signal /, ''));
}
