import { compile, lineOf, programSource, record } from './recording';

export const service = programSource('service.cpp');
export const serviceLine = (text: string) => lineOf(service, text);

const traces = new Map<number, string>();

/** Has so many harmless unwinds, one "disk full" on worker-3, and its rethrow, which `main` catches before it fails. */
export function serviceTrace(requests = 40) {
  if (!traces.has(requests)) traces.set(requests, record([compile(service), String(requests)]).trace);
  return traces.get(requests)!;
}
