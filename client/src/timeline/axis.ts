import type { Chart } from '../../../debug-adapter/src';

const units = [
  { name: 's', size: 1e9 },
  { name: 'ms', size: 1e6 },
  { name: 'µs', size: 1e3 },
];

/** Gives about `wanted` round values in the span, with their labels. */
export function ticksOf({ span: { from, to }, unit }: Chart, wanted: number): { at: number; label: string }[] {
  const rough = Math.max((to - from) / wanted, 1);
  const power = 10 ** Math.floor(Math.log10(rough));
  const step = power * ([1, 2, 5].find((factor) => factor * power >= rough) ?? 10);
  const { name, size } = units.find((candidate) => candidate.size <= to) ?? { name: 'ns', size: 1 };
  const decimals = Math.max(Math.ceil(Math.log10(size / step) - 1e-9), 0);
  const first = Math.max(Math.ceil(from / step), 0);
  return Array.from({ length: Math.floor(to / step) - first + 1 }, (_, index) => {
    const at = (first + index) * step;
    return { at, label: unit === 'order' ? `#${at}` : `${(at / size).toFixed(decimals)} ${name}` };
  });
}
