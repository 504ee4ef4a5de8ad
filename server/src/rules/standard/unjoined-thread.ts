import { groupsOf } from '../../../../common/groups';
import type { RuleContext } from '../../diagnostics/context';
import { reportEscape } from '../../diagnostics/escapes';
import type { Rule } from '../../diagnostics/rule';
import type { Analysis } from '../../flow/analyse';
import { elementType } from '../../flow/construct/operands';
import { detachesItself, isThread } from '../../flow/construct/threads';
import type { Throw } from '../../flow/graph/exceptions';
import { filledAt, throwsWhileFilled } from '../../flow/graph/filling';
import { nodesOfKind, type Node, type Place } from '../../flow/graph/graph';
import { delegates, isMain, ownerOf } from '../../syntax/model';

export const unjoinedThread: Rule = {
  name: 'unjoined-thread',
  severity: 'warning',
  isStandard: true,
  summary: 'A known throw can destroy a `std::thread` that is still joinable.',
  reason: `The destructor of a joinable thread calls \`std::terminate\`, so the program ends although a handler waits further
out. Use \`std::jthread\`, or join it in a guard's destructor.

Threads in a container count until something else is done with it. A thread that has been moved, or handed to other
code by reference, is let pass. So is a \`boost::thread\`, which by default detaches itself.`,
  example: {
    before: `void load(const std::string& port)
{
    std::thread spinner(spin);
    connect(std::stoi(port));
    spinner.join();
}`,
    after: `void load(const std::string& port)
{
    std::jthread spinner(spin);
    connect(std::stoi(port));
}`,
  },

  check(context) {
    const { analysis, names } = context;
    const canBeCaughtAbove = !names.isNoexcept && !isMain(names.caller);
    return [...analysis.reach.unjoined, ...inContainers(analysis)]
      .filter(([place]) => !isJoinedOnUnwind(context, place))
      .flatMap(([{ name, type, declaredAt = analysis.model.nameSpan }, all]) => {
        const what = isThread(type) ? `\`${name}\`` : `a thread in \`${name}\``;
        // What ends the program in any case is another rule's to report.
        const throws = [...all].filter(({ stop }) => (stop ? stop.barrier.kind === 'try' : canBeCaughtAbove));
        return reportEscape(
          context,
          { span: declaredAt, subject: name, throws },
          (types) => `${types} can be thrown while ${what} is joinable, and its destructor then ends the program.`,
        );
      });
  },
};

/** When a constructor throws, the destructors of its bases and members run, and its own if it has delegated. */
function isJoinedOnUnwind({ analysis: { model }, names, classCode }: RuleContext, { kind, name }: Place): boolean {
  if (kind !== 'member') return false;
  if (delegates(model) || names.variableNamed(name)?.owner !== ownerOf(model)) return true;
  const fields = names.classModel(ownerOf(model))?.fields ?? [];
  const memberTypes = fields.flatMap(({ type, isStatic }) =>
    isStatic || type.pointers > 0 || type.isReference ? [] : type.name,
  );
  return classCode
    .methods(({ role }) => role === 'destructor', memberTypes)
    .some(({ analysis }) =>
      nodesOfKind(analysis.graph, 'call').some(({ operation }) => operation.callee.name === 'join'),
    );
}

function inContainers({ graph, model, reach }: Analysis): [Place, Throw[]][] {
  const adds = (reach.likelyThrows.length > 0 ? graph.nodes : []).flatMap((node) => {
    const container = filledAt(node);
    const isOwn = container?.kind === 'local' || (container?.kind === 'member' && model.role === 'constructor');
    const holdsThreads =
      container?.type?.pointers === 0 && !container.type.isReference && elementType(container.type)?.name === 'thread';
    return isOwn &&
      holdsThreads &&
      !detachesItself(elementType(container.type)) &&
      isThread(elementType(container.type)) &&
      startsThread(node)
      ? { container, node }
      : [];
  });
  return groupsOf(adds, ({ container }) => container).map((group) => [
    group[0].container,
    group.flatMap(({ container, node }) => throwsWhileFilled(graph, reach.likelyThrows, container, node)),
  ]);
}

function startsThread({ operation }: Node): boolean {
  return operation.kind !== 'call' || operation.args.length > 0;
}
