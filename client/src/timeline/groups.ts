/** The table of unwinds, grouped by type, throw site and handler. */
import type { Blame, Group, Place } from '../../../debug-adapter/src';
import { html, number } from './dom';

const mostRows = 500;

export function badge(blame: Blame | undefined, title?: string): HTMLElement | undefined {
  if (blame === undefined) return undefined;
  const attributes = { class: `badge ${blame}`, ...(title !== undefined && { title }) };
  return html('span', attributes, blame === 'fatal' ? 'fatal' : 'suspect (inferred)');
}

function placeCell({ name, label, file }: Place): HTMLElement {
  return html(
    'td',
    { title: `${name} at ${label}` },
    label,
    file !== undefined && html('span', { class: 'dim' }, ` ${name}`),
  );
}

function rowOf(group: Group, goTo: (id: number) => void): HTMLElement {
  const { title, message, otherMessages, count, blame, test, verdict, outcome, site, handler, ending, sample } = group;
  const remarks = [test, otherMessages.length > 0 && 'messages differ'].filter(Boolean);
  const detail = `${remarks.length > 0 ? ` (${remarks.join('; ')})` : ''}${message === undefined ? '' : ` ${message}`}`;
  const row = html(
    'tr',
    { tabindex: -1 },
    html('td', { class: 'count' }, number(count)),
    html(
      'td',
      { title: [title + detail, ...otherMessages].join('\n') },
      badge(blame, verdict) ?? html('span', { class: `dot ${outcome === 'caught' ? 'caught' : 'open'}` }),
      title,
      html('span', { class: 'dim' }, detail),
    ),
    placeCell(site),
    handler ? placeCell(handler) : html('td', { title: ending }, ending),
  );
  row.addEventListener('click', () => goTo(sample));
  row.addEventListener('keydown', (event) => {
    if (event.key === 'Enter') goTo(sample);
    const neighbour = { ArrowUp: row.previousElementSibling, ArrowDown: row.nextElementSibling }[event.key];
    if (!(neighbour instanceof HTMLElement)) return;
    event.preventDefault();
    neighbour.focus();
  });
  return row;
}

export function drawGroups(body: HTMLElement, groups: readonly Group[], goTo: (id: number) => void): void {
  const rows = groups.slice(0, mostRows).map((group) => rowOf(group, goTo));
  rows[0]?.setAttribute('tabindex', '0');
  const rest = groups.length - rows.length;
  const note = html(
    'td',
    { colspan: 4, class: 'dim' },
    `${number(rest)} rarer groups are left out. Filter to see them.`,
  );
  body.replaceChildren(...rows, ...(rest > 0 ? [html('tr', {}, note)] : []));
}

export function highlightGroup(body: HTMLElement, groups: readonly Group[], key: string | undefined): void {
  const chosen = groups.findIndex((group) => group.key === key);
  for (const [index, row] of [...body.children].entries()) row.setAttribute('aria-current', String(index === chosen));
}
