import { step } from '../../diagnostics/paths';
import type { Rule } from '../../diagnostics/rule';
import { nodesOfKind } from '../../flow/graph/graph';

export const rawCreateThread: Rule = {
  name: 'raw-create-thread',
  severity: 'hint',
  isStandard: true,
  summary: '`CreateThread` starts a function that uses the C runtime.',
  reason: `The C runtime keeps data for each thread: \`errno\`, the state of \`strtok\` and \`rand\`, and more. \`_beginthreadex\` sets it
up before the thread runs, and frees it at the end. After \`CreateThread\` it is made on first use, where running out of
memory ends the process, and old static runtimes never free it.`,
  example: {
    before: `DWORD WINAPI work(void* text) { return puts(strtok((char*)text, ",")); }

HANDLE start(char* text) { return CreateThread(NULL, 0, work, text, 0, NULL); }`,
    after: `unsigned __stdcall work(void* text) { return puts(strtok((char*)text, ",")); }

HANDLE start(char* text) { return (HANDLE)_beginthreadex(NULL, 0, work, text, 0, NULL); }`,
  },

  check(context) {
    return nodesOfKind(context.analysis.graph, 'start').flatMap(({ operation, site }) => {
      const entry = operation.starter === 'CreateThread' ? operation.entry : undefined;
      const chain = entry ? context.traitChain(entry, 'uses-c-runtime') : [];
      const use = chain.at(-1);
      if (!entry || !use) return [];
      return {
        span: site.span,
        subject: entry.name,
        message: `\`${entry.name}\` uses the C runtime, through \`${use.site.label}\`, so start it with \`_beginthreadex\`.`,
        related: chain.map((link) => step(link, `${link.site.label} is called here`)),
        builds: site.builds,
      };
    });
  },
};
