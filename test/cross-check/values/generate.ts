// Programs whose frames hold variables of everyday types when they throw. Every value is computed as the program runs.
import type { Dice } from '../dice';

const PRELUDE = `#include <map>
#include <memory>
#include <stdexcept>
#include <string>
#include <thread>
#include <unordered_map>
#include <vector>
volatile int seed = 7;
enum class Colour { Red, Green, Blue };
struct Point { int x; double y; };
struct Order { long id; std::string sku; std::vector<int> sizes; Point at; };
template <class T> void use(const T& value) { asm volatile("" : : "g"(&value) : "memory"); }
inline void use(int value) { seed = value; }
inline void use(double value) { seed = int(value); }
std::string text(int length, int salt) {
  std::string made;
  for (int i = 0; i < length; i++) made += char('a' + (i * 7 + salt + seed) % 26);
  return made;
}
std::vector<int> numbers(int count, int salt) {
  std::vector<int> made;
  for (int i = 0; i < count; i++) made.push_back(i * salt + seed);
  return made;
}
std::vector<std::string> texts(int count, int salt) {
  std::vector<std::string> made;
  for (int i = 0; i < count; i++) made.push_back(text((i * 11 + salt) % 50, i));
  return made;
}
template <class Map> Map table(int count, int salt) {
  Map made;
  for (int i = 0; i < count; i++) made[text(3 + (i + salt) % 30, i)] = i * salt;
  return made;
}
Order order(int salt) { return {salt * 100003L + seed, text(salt % 40, salt), numbers(salt % 9, salt), {salt, seed / 4.0}}; }
`;

interface Kind {
  type: string;
  /** How a parameter takes it. */
  parameter?: string;
  make(salt: number, dice: Dice): string;
}

const KINDS: Kind[] = [
  { type: 'int', make: (salt) => `seed * ${salt} - 300` },
  { type: 'long', make: (salt) => `seed * ${salt}000000007L` },
  { type: 'double', make: (salt) => `seed / ${salt}.5` },
  { type: 'bool', make: (salt) => `seed > ${salt % 14}` },
  { type: 'char', make: (salt) => `char('A' + (seed + ${salt}) % 26)` },
  { type: 'Colour', make: (salt) => `Colour((seed + ${salt}) % 3)` },
  { type: 'const char*', make: (salt) => `seed ? "literal ${salt}" : ""` },
  { type: 'Point', make: (salt) => `Point{seed + ${salt}, seed * 0.25}` },
  { type: 'Order*', make: (salt) => `new Order(order(${salt}))` },
  { type: 'std::string', make: (salt, dice) => `text(${dice.below(150)}, ${salt})` },
  ...[
    { type: 'Order', make: (salt) => `order(${salt})` },
    { type: 'std::string', make: (salt, dice) => `text(${dice.below(150)}, ${salt})` },
    { type: 'std::vector<int>', make: (salt, dice) => `numbers(${dice.below(150)}, ${salt})` },
    { type: 'std::vector<std::string>', make: (salt, dice) => `texts(${dice.below(40)}, ${salt})` },
    ...['std::map', 'std::unordered_map'].map((map) => ({
      type: `${map}<std::string, int>`,
      make: (salt, dice) => `table<${map}<std::string, int>>(${dice.below(60)}, ${salt})`,
    })),
    { type: 'std::unique_ptr<Order>', make: (salt) => `std::make_unique<Order>(order(${salt}))` },
  ].map((kind) => ({ ...kind, parameter: `const ${kind.type}&` })),
];

/** The functions are `step0`, which throws, up to the one that the program begins with. */
export function generateProgram(dice: Dice) {
  let count = 0;
  const variable = () => ({ kind: dice.pick(KINDS), name: `v${++count}` });
  const declared = ({ kind, name }) => `  ${kind.type} ${name} = ${kind.make(1 + dice.below(90), dice)};`;
  const functions: string[] = [];
  let callee: { name: string; parameters: ReturnType<typeof variable>[] } | undefined;
  for (let level = 0, last = 1 + dice.below(4); level <= last; level++) {
    const parameters = level === last ? [] : dice.several(0, 4, variable);
    const passed = (callee?.parameters ?? []).map(({ kind }) => ({ kind, name: `v${++count}` }));
    const locals = [...dice.several(0, 4, variable), ...passed];
    const name = `step${level}`;
    functions.push(
      `${dice.pick(['__attribute__((noinline))', '__attribute__((noinline))', 'static'])} void ${name}(` +
        `${parameters.map(({ kind, name }) => `${kind.parameter ?? kind.type} ${name}`).join(', ')}) {`,
      ...(dice.chance(0.15)
        ? [`  static int calls${level};`, `  calls${level} += seed;`, `  use(&calls${level});`]
        : []),
      ...(dice.chance(0.1) ? ['  char buffer[100000] = "large";', '  use(buffer);'] : []),
      ...locals.map(declared),
      callee
        ? `  ${callee.name}(${passed.map((each) => each.name).join(', ')});`
        : '  if (seed) throw std::runtime_error("stop");',
      ...[...parameters, ...locals].filter(() => dice.chance(0.7)).map((each) => `  use(${each.name});`),
      '}',
    );
    callee = { name, parameters };
  }
  const run = `try { ${callee!.name}(); } catch (const std::exception&) {}`;
  const main = [
    'int main() {',
    // A heap that is large and full of holes scatters the variables over many pages.
    `  auto clutter = texts(${dice.pick([0, 2000, 50000])}, 3);`,
    '  for (size_t i = 0; i < clutter.size(); i += 37) std::string().swap(clutter[i]);',
    dice.chance(0.3) ? `  std::thread([] { ${run} }).join();` : `  ${run}`,
    '}',
  ];
  return [PRELUDE, ...functions, ...main, ''].join('\n');
}
