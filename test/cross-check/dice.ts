import fc from 'fast-check';

/** Choices that follow from a seed. */
export class Dice {
  private readonly numbers: Iterator<number>;

  constructor(seed: number) {
    [this.numbers] = fc.sample(fc.infiniteStream(fc.noBias(fc.nat())), { seed, numRuns: 1 });
  }

  below(limit: number): number {
    return this.numbers.next().value % limit;
  }

  chance(probability: number) {
    return this.below(1000) < probability * 1000;
  }

  pick<T>(choices: readonly T[]) {
    return choices[this.below(choices.length)];
  }

  several<T>(least: number, most: number, make: () => T) {
    return Array.from({ length: least + this.below(most - least + 1) }, make);
  }
}
