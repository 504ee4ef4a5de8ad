// Writes small C++ programs that throw, catch and throw again. Each takes its turns from the bits of `input`.
import type { Dice } from '../dice';

const THROWN = ['Base()', 'Middle()', 'Leaf()', 'Other()', 'std::out_of_range("")', 'std::runtime_error("")', '7'];
const CAUGHT = [
  'Base&',
  'const Middle&',
  'Leaf&',
  'Other&',
  'std::exception&',
  'std::logic_error&',
  'std::runtime_error&',
  'int',
];
export const INPUT_BITS = 3;

export const LIBRARY = `#pragma once
#include <memory>
#include <stdexcept>
#include <vector>
struct Base : std::runtime_error { Base() : std::runtime_error("") {} };
struct Middle : Base {};
struct Leaf : Middle {};
struct Other {};
`;

/** The source defines `programID::run(int input)`. Every throw and every handler has a line of its own. */
export function generateProgram(dice: Dice, id: number) {
  const definitions: string[] = [];
  let names = 0;

  const block = (depth: number, isInHandler: boolean) => [
    '{',
    ...dice.several(1, 2, () => statement(depth - 1, isInHandler)).flat(),
    '}',
  ];
  const define = (depth: number, write: (name: string, body: string) => string) => {
    const name = `unit${names++}`;
    definitions.push(write(name, block(depth, false).join('\n')));
    return name;
  };

  function statement(depth: number, isInHandler: boolean): string[] {
    const sometimes = `if (input & ${1 << dice.below(INPUT_BITS)})`;
    const promise = dice.chance(0.2) ? ' noexcept' : '';
    const simple = [
      () => [sometimes, `throw ${dice.pick(THROWN)};`],
      () => [sometimes, isInHandler ? 'throw;' : `throw ${dice.pick(THROWN)};`],
      () => ['{ std::vector<int> two(2); two.at(input); }'],
    ];
    const attempt = () => {
      const types = [...new Set(dice.several(1, 3, () => dice.pick(CAUGHT))), ...(dice.chance(0.15) ? ['...'] : [])];
      return [
        'try',
        ...block(depth, isInHandler),
        ...types.flatMap((type) => [`catch (${type})`, ...(dice.chance(0.4) ? block(1, true) : ['{}'])]),
      ];
    };
    const compound = [
      attempt,
      attempt,
      () => [`${define(depth, (name, body) => `void ${name}(int input)${promise}\n${body}`)}(input);`],
      () => [`${define(depth, (name, body) => `template <class T> void ${name}(T input)${promise}\n${body}`)}(input);`],
      () => [
        `{ ${define(depth, (name, body) => `struct ${name} { int input; ~${name}()\n${body} };`)} guard{input}; }`,
      ],
      () => [
        `std::make_unique<${define(depth, (name, body) => `struct ${name} { ${name}(int input)\n${body} };`)}>(input);`,
      ],
      () => {
        const name = define(
          depth,
          (own, body) =>
            `struct ${own}Base { virtual void run(int) {} };\nstruct ${own} : ${own}Base { void run(int input) override\n${body} };`,
        );
        return [`{ ${name} task; ${name}Base& base = task; base.run(input); }`];
      },
      () => [`[&]()${promise}`, ...block(depth, false), '();'],
    ];
    return dice.pick(depth > 0 ? compound : simple)();
  }

  const body = block(3 + dice.below(2), false);
  return [
    '#include "library.h"',
    `namespace program${id} {`,
    ...definitions,
    'void run(int input)',
    '{ try',
    ...body,
    'catch (...) {} }',
    '}',
    '',
  ].join('\n');
}
