export const ExitCode = { clean: 0, findings: 1, couldNotRun: 2 } as const;
