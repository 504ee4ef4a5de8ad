import { isDeepStrictEqual } from 'node:util';
import { LRUCache } from 'lru-cache';
import { remember } from '../../../common/remember';
import { analyse, calleesOf, tryBuildGraph, type Analysis } from '../flow/analyse';
import { nodesOfKind, type Graph, type NodeOf } from '../flow/graph/graph';
import type { FunctionId } from '../semantics/names';
import type { Summary } from '../domain/summary';
import type { FunctionModel } from '../syntax/model';
import { forEachComponent } from './components';
import type { Definition } from '../semantics/definition';
import type { Dependencies } from '../semantics/look-ups';
import { View, type Declarations } from '../semantics/view';

/** Functions that call each other are analysed again, with each other's summaries, at most this often. */
const MAX_ROUNDS = 6;
/** Graphs are many times larger than summaries, so only the latest are kept. */
const KEPT_NODES = 25_000;

/** What has been worked out of a function. */
interface Facts {
  readonly callees: readonly FunctionId[];
  readonly startsAnything: boolean;
  summary?: Summary;
  /** The rules that found nothing in it, named by the caller of `markClean`. */
  cleanFor?: string;
}

/** The facts, and what they depended on. */
interface Memo extends Facts {
  readonly essence: Definition['essence'];
  readonly dependencies: Dependencies;
  /** The callees' summaries, as they were when this one was made. */
  inputs?: readonly (Summary | undefined)[];
  settledAt: number;
  /** Its facts came from another program, and have not been worked out again here. */
  isLearned: boolean;
}

/** What a program has worked out, as plain data that can pass between threads and be kept in a file. */
export interface Knowledge {
  readonly functions: ReadonlyMap<FunctionId, Facts>;
  /** What the functions of each file have looked up. */
  readonly topics: ReadonlyMap<string, ReadonlySet<string>>;
}

export interface Analysed {
  readonly analysis: Analysis;
  readonly view: View;
}

/** The graphs of the functions that are waiting for their callees. One that is too large has none. */
type Built = Map<FunctionId, { readonly graph?: Graph; readonly view: View }>;

/** The summaries of all functions, worked out callees first, on demand, and kept while nothing that they used changes. */
export class Program {
  /** How many times a function has been analysed. */
  analysisCount = 0;
  private readonly memos = new Map<FunctionId, Memo>();
  private readonly recent = new LRUCache<Definition, Analysed>({
    maxSize: KEPT_NODES,
    sizeCalculation: ({ analysis }) => analysis.graph.nodes.length,
  });
  private readonly fresh = new Set<FunctionId>();

  constructor(private readonly declarations: Declarations) {}

  forget(id: FunctionId): void {
    this.memos.delete(id);
    this.fresh.delete(id);
  }

  get isBlank(): boolean {
    return this.memos.size === 0;
  }

  get knowledge(): Knowledge {
    const functions = new Map<FunctionId, Facts>();
    for (const [id, { callees, startsAnything, summary, cleanFor }] of this.memos)
      if (this.isSettled(id)) functions.set(id, { callees, startsAnything, summary, cleanFor });
    return { functions, topics: this.declarations.lookUps.topics };
  }

  /** Takes in what another program has worked out from the very same texts and settings. */
  learn({ functions, topics }: Knowledge): void {
    const { symbols, lookUps } = this.declarations;
    for (const [file, asked] of topics) for (const topic of asked) lookUps.dependenciesOf(file).topics.add(topic);
    for (const [id, facts] of functions) {
      const definition = symbols.definition(id);
      if (!definition) continue;
      const dependencies = lookUps.dependenciesOf(definition.file);
      const own = this.isSettled(id) ? this.memos.get(id) : undefined;
      if (own) own.cleanFor ??= facts.cleanFor;
      else
        this.memos.set(id, {
          essence: definition.essence,
          dependencies,
          ...facts,
          isLearned: true,
          settledAt: symbols.revision,
        });
    }
    for (const [id, memo] of this.memos) if (functions.has(id)) memo.inputs = this.inputsOf(memo);
  }

  /** Whether it was learned, and no edit since has borne on it. */
  isAsLearned(id: FunctionId): boolean {
    if (this.memos.get(id)?.isLearned) this.settle(id);
    return this.memos.get(id)?.isLearned === true;
  }

  /** Its list of callees is the same object for as long as its graph would be the same. */
  factsOf(id: FunctionId): Facts | undefined {
    this.settle(id);
    return this.memos.get(id);
  }

  /** Undefined if the function is too large. */
  analysisOf(definition: Definition): Analysed | undefined {
    this.declarations.lookUps.footprint?.files.add(definition.file);
    this.settle(definition.id);
    const analysed = this.recent.get(definition) ?? this.analyseDraft(definition.file, definition.readModel());
    if (analysed) this.recent.set(definition, analysed);
    return analysed;
  }

  /** Analyses a body that need not be in the project, such as one with a fix applied, or whose callees had one. */
  analyseDraft(file: string, model: FunctionModel, supposed?: ReadonlyMap<FunctionId, Summary>): Analysed | undefined {
    const view = new View(this.declarations, file, model);
    const graph = tryBuildGraph(view);
    if (!graph) return undefined;
    for (const callee of calleesOf(graph)) {
      this.declarations.lookUps.footprint?.functions.add(callee);
      this.settle(callee);
    }
    return { view, analysis: this.analyse(graph, view, supposed) };
  }

  /** The functions that have been analysed since this was last asked, and whose analyses are still at hand. */
  takeFresh(): Definition[] {
    const definitions = [...this.fresh].map((id) => this.declarations.symbols.definition(id));
    this.fresh.clear();
    return definitions.filter(
      (definition): definition is Definition => definition !== undefined && this.recent.has(definition),
    );
  }

  /** Where it starts a thread or a coroutine. That takes no summary, so what it calls is left alone. */
  startsIn(definition: Definition): NodeOf<'start'>[] {
    const { footprint } = this.declarations.lookUps;
    const built: Built = new Map();
    footprint?.functions.add(definition.id);
    if (!this.currentMemo(definition.id, built)?.startsAnything) return [];
    footprint?.files.add(definition.file);
    const { graph } = this.build(definition, built);
    return graph ? nodesOfKind(graph, 'start') : [];
  }

  /** Whether these rules found nothing in it, and nothing that they depend on has changed since. */
  isClean({ id }: Definition, rules: string): boolean {
    this.settle(id);
    return this.memos.get(id)?.cleanFor === rules;
  }

  /** Frees its analysis too, which few will ask for again. */
  markClean(definition: Definition, { isVolatile }: View, rules: string): void {
    const memo = this.memos.get(definition.id);
    if (!memo || isVolatile) return;
    memo.cleanFor = rules;
    this.recent.delete(definition);
  }

  private analyse(graph: Graph, view: View, supposed?: ReadonlyMap<FunctionId, Summary>): Analysis {
    this.analysisCount++;
    return analyse(graph, view, (id) => supposed?.get(id) ?? this.memos.get(id)?.summary);
  }

  private isSettled(id: FunctionId): boolean {
    return this.memos.get(id)?.settledAt === this.declarations.symbols.revision;
  }

  private inputsOf({ callees }: Memo): (Summary | undefined)[] {
    return callees.map((callee) => this.memos.get(callee)?.summary);
  }

  private settle(root: FunctionId): void {
    if (this.isSettled(root)) return;
    const built: Built = new Map();
    forEachComponent(
      root,
      (id) => this.currentMemo(id, built)?.callees.filter((callee) => !this.isSettled(callee)) ?? [],
      (component) => {
        this.summarize(component, built);
        for (const id of component) built.delete(id);
      },
    );
  }

  /** The memo, made anew if the function or anything that its file looked up has changed. */
  private currentMemo(id: FunctionId, built: Built): Memo | undefined {
    const definition = this.declarations.symbols.definition(id);
    if (!definition) return undefined;
    const old = this.memos.get(id);
    const dependencies = this.declarations.lookUps.dependenciesOf(definition.file);
    if (old?.essence === definition.essence && old.dependencies === dependencies) return old;

    const { graph } = this.build(definition, built);
    const memo = {
      essence: definition.essence,
      dependencies,
      callees: graph ? calleesOf(graph) : [],
      startsAnything: graph !== undefined && nodesOfKind(graph, 'start').length > 0,
      summary: old?.summary,
      isLearned: false,
      settledAt: -1,
    };
    this.memos.set(id, memo);
    return memo;
  }

  private build(definition: Definition, built: Built): { graph?: Graph; view: View } {
    return remember(built, definition.id, () => {
      const view = new View(this.declarations, definition.file, definition.readModel());
      return { view, graph: tryBuildGraph(view) };
    });
  }

  private summarize(component: readonly FunctionId[], built: Built): void {
    const members = component.flatMap((id) => {
      const [memo, definition] = [this.memos.get(id), this.declarations.symbols.definition(id)];
      return memo && definition ? { id, memo, definition, previous: memo.summary } : [];
    });
    const isStale = ({ memo }: { memo: Memo }): boolean =>
      !memo.inputs || this.inputsOf(memo).some((summary, index) => summary !== memo.inputs?.[index]);
    const isRecursive = members.length > 1 || members.some(({ id, memo }) => memo.callees.includes(id));

    if (members.some(isStale)) {
      // Each round starts from the one before, so the result does not depend on the order of the members.
      for (const { memo } of members) memo.summary = memo.inputs = undefined;
      for (let round = 0; round < MAX_ROUNDS && members.some(isStale); round++) {
        const results = members.filter(isStale).map(({ id, memo, definition }) => {
          const { graph, view } = this.build(definition, built);
          const analysis = graph && this.analyse(graph, view);
          memo.inputs = this.inputsOf(memo);
          memo.cleanFor = undefined;
          memo.isLearned = false;
          if (analysis && !isRecursive) this.recent.set(definition, { analysis, view });
          else this.recent.delete(definition);
          this.fresh.add(id);
          return { memo, summary: analysis?.summary };
        });
        for (const { memo, summary } of results) if (!isDeepStrictEqual(summary, memo.summary)) memo.summary = summary;
      }
      // An equal summary keeps its identity, and so spares its callers.
      for (const { memo, previous } of members) if (isDeepStrictEqual(previous, memo.summary)) memo.summary = previous;
      for (const { memo } of members) memo.inputs = this.inputsOf(memo);
    }
    for (const { memo } of members) memo.settledAt = this.declarations.symbols.revision;
  }
}
