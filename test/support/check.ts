import { landingpad } from './cli';

export const LEAK = `#include <e32base.h>
void CStore::AddL(const TDesC& aName)
    {
    HBufC* name = aName.AllocL();
    SaveL(*name);
    delete name;
    }
`;

export function withLeakFixed(text: string) {
  return text
    .replace(/(AllocL\(\);)(\r?\n)/, '$1$2    CleanupStack::PushL(name);$2')
    .replace('delete name', 'CleanupStack::PopAndDestroy(name)');
}

/** Runs `check` in a folder, and gives each finding as `file:line rule`. */
export function checkIn(cwd: string, ...args: string[]) {
  const { status, stdout, stderr } = landingpad(['check', '--format', 'json', ...args], { cwd });
  const report = stdout === '' ? undefined : JSON.parse(stdout);
  return { status, stderr, report, places: report?.findings.map(({ file, line, rule }) => `${file}:${line} ${rule}`) };
}

/** A project whose one fix is the safe rename of `Flush`, which reaches every file. */
export const RENAME = {
  'inc/log.h': '#include <e32base.h>\nclass TLog { public: void Flush(); };\n',
  'src/log.cpp': '#include "log.h"\nvoid TLog::Flush()\n    {\n    User::Leave(KErrGeneral);\n    }\n',
  'src/app.cpp': '#include "log.h"\nvoid ExitL(TLog& aLog)\n    {\n    aLog.Flush();\n    }\n',
};
