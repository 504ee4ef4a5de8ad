/** The Exception Flow view: from a function, up to each place where a failure stops and down to each origin. */
import {
  commands,
  Disposable,
  EventEmitter,
  Location,
  ThemeColor,
  ThemeIcon,
  TreeItem,
  TreeItemCollapsibleState,
  window,
  type TreeDataProvider,
} from 'vscode';
import {
  CallHierarchyIncomingCallsRequest,
  CallHierarchyOutgoingCallsRequest,
  type CallHierarchyItem,
  type LanguageClient,
  type Range,
} from 'vscode-languageclient/node';
import { UserError } from '../../../../common/errors';
import type { HierarchyItem } from '../../../../server/src';
import { registerCommand } from '../base/commands';
import type { LanguageServer } from './language-server';
import { activeSource, reveal, shortPlace } from './locations';

const viewId = 'landingpad.flow';
/** About this many rows open by themselves in each direction, shared out evenly among the branches. */
const openRows = 24;

type Direction = 'up' | 'down';

interface Row {
  readonly item: CallHierarchyItem;
  readonly location: Location;
  readonly parent?: Row;
  /** Absent in the function that was asked about, which has a heading for each. */
  readonly direction?: Direction;
  readonly isHeading?: boolean;
  /** How many rows may open by themselves from this one on. */
  readonly allowance: number;
}

const headings = {
  up: { label: 'Where it lands', icon: 'arrow-up', none: 'Nothing in the project calls it' },
  down: { label: 'Where it comes from', icon: 'arrow-down', none: 'No known failure gets out of it' },
};

const stops = new ThemeIcon('shield', new ThemeColor('charts.green'));
const ends = new ThemeIcon('error', new ThemeColor('charts.red'));
const icons: Record<HierarchyItem['role'], ThemeIcon> = {
  function: new ThemeIcon('symbol-function'),
  origin: new ThemeIcon('zap', new ThemeColor('charts.yellow')),
  trap: stops,
  catch: stops,
  noexcept: ends,
  thread: ends,
  main: ends,
  unseen: new ThemeIcon('question'),
};

const dataOf = ({ item }: Row): Pick<HierarchyItem, 'role' | 'id'> => item.data as HierarchyItem;

function isRecursive(row: Row): boolean {
  const { id } = dataOf(row);
  for (let above = row.parent; above; above = above.parent) if (dataOf(above).id === id) return true;
  return false;
}

/** Each next item, with the call that leads to it: that lies in the caller, whichever way one goes. */
async function callsFrom(
  client: LanguageClient,
  item: CallHierarchyItem,
  direction: Direction,
): Promise<{ item: CallHierarchyItem; uri: string; range: Range }[]> {
  if (direction === 'down') {
    const calls = await client.sendRequest(CallHierarchyOutgoingCallsRequest.type, { item });
    return (calls ?? []).map(({ to, fromRanges }) => ({ item: to, uri: item.uri, range: fromRanges[0] ?? item.range }));
  }
  const calls = await client.sendRequest(CallHierarchyIncomingCallsRequest.type, { item });
  return (calls ?? []).map(({ from, fromRanges }) => {
    const call = (from.data as HierarchyItem).id === undefined ? undefined : fromRanges[0];
    return { item: from, uri: from.uri, range: call ?? from.selectionRange };
  });
}

/** A string is a remark in place of rows. */
class FlowTree implements TreeDataProvider<Row | string> {
  readonly changed = new EventEmitter<undefined>();
  readonly onDidChangeTreeData = this.changed.event;
  roots: Row[] = [];

  constructor(private readonly server: LanguageServer) {}

  async getChildren(parent?: Row): Promise<(Row | string)[]> {
    if (!parent) return this.roots;
    const { item, direction, isHeading, allowance } = parent;
    if (!direction)
      return (['up', 'down'] as const).map((way) => ({ ...parent, parent, direction: way, isHeading: true }));
    const client = await this.server.running();
    if (!client) return ['The language server is not running'];
    const calls = await callsFrom(client, item, direction);
    if (calls.length === 0) return isHeading || direction === 'up' ? [headings[direction].none] : [];
    return calls.map((way) => ({
      item: way.item,
      location: client.protocol2CodeConverter.asLocation(way),
      parent,
      direction,
      allowance: allowance / calls.length - 1,
    }));
  }

  getTreeItem(row: Row | string): TreeItem {
    if (typeof row === 'string') return Object.assign(new TreeItem(''), { description: row });
    const { Collapsed, Expanded, None } = TreeItemCollapsibleState;
    if (row.isHeading && row.direction) {
      const { label, icon } = headings[row.direction];
      return Object.assign(new TreeItem(label, Expanded), { iconPath: new ThemeIcon(icon) });
    }
    const { item, location, direction, allowance } = row;
    const { role, id } = dataOf(row);
    const repeats = isRecursive(row);
    const isEnd = id === undefined || repeats || (direction === 'up' && role === 'noexcept');
    const facts = [shortPlace(location), repeats ? 'recursive' : item.detail].filter(Boolean);
    // The view is narrow, and the functions on one way all fail alike.
    const description = (role === 'function' && !repeats ? facts : facts.toReversed()).join(' · ');
    return Object.assign(new TreeItem(item.name, isEnd ? None : allowance >= 1 ? Expanded : Collapsed), {
      description,
      tooltip: `${item.name}\n${description}`,
      iconPath: icons[role],
      command: { command: 'landingpad.reveal', title: 'Show', arguments: [location] },
    });
  }
}

export function registerFlowView(server: LanguageServer): Disposable {
  const tree = new FlowTree(server);

  const showRoots = async (roots: Row[]): Promise<void> => {
    tree.roots = roots;
    tree.changed.fire(undefined);
    await commands.executeCommand('setContext', 'landingpad.hasFlow', roots.length > 0);
  };

  const showFlow = async (): Promise<void> => {
    const { document, selection } = activeSource();
    const client = await server.running();
    if (!client) throw new UserError('the language server is not running');
    const place = client.code2ProtocolConverter.asTextDocumentPositionParams(document, selection.start);
    const items = await client.sendRequest<CallHierarchyItem[] | null>('landingpad/prepareExceptionFlow', place);
    if (!items) throw new UserError('put the cursor in a function first');
    const convert = client.protocol2CodeConverter;
    await showRoots(
      items.map((item) => ({
        item,
        location: new Location(convert.asUri(item.uri), convert.asRange(item.selectionRange)),
        allowance: openRows / items.length,
      })),
    );
    await commands.executeCommand(`${viewId}.focus`);
  };

  return Disposable.from(
    tree.changed,
    window.createTreeView(viewId, { treeDataProvider: tree, showCollapseAll: true }),
    server.onDidChangeStatus(({ state }) => {
      if (state === 'ready') tree.changed.fire(undefined);
    }),
    registerCommand('landingpad.showFlow', showFlow),
    registerCommand('landingpad.closeFlow', () => showRoots([])),
    commands.registerCommand('landingpad.reveal', reveal),
  );
}
