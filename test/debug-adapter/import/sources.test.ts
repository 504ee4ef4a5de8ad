import assert from 'node:assert/strict';
import path from 'node:path';
import { Locator } from '../../../server/src/workspace/locator';
import { readLog } from '../../support/logs';
import { scratchFolder } from '../../support/scratch';

const root = scratchFolder({
  'till/src/Util.cpp': 'void tidy() {}\nint main() {}',
  'tools/util.cpp': 'void count() {}\nint main() {}',
  'till/raise.c': 'int raise(int) {}',
  'till/shop.cpp': `namespace shop {
    void Basket::add(int price) {}
    void Basket::add(int price, int count) {}
    Basket::~Basket() {}
    bool Basket::operator<(const Basket&) const {}
    template <class T> T* make(T first) {}
  }
  namespace { void pay() {} }`,
});

async function locate(name: string | undefined, file?: string) {
  const [place] = await new Locator(root).locate([{ function: name, file }]);
  return place && [path.relative(root, place.file), place.line].filter(Boolean).join(':');
}

describe("a log's frames in the workspace", () => {
  it('finds a file by the end of its path, in any letter case', async () => {
    assert.equal(await locate(undefined, 'D:\\agent\\Till\\SRC\\util.cpp'), 'till/src/Util.cpp');
    assert.equal(await locate(undefined, '/build/x/../tools/util.cpp'), 'tools/util.cpp');
  });

  it('lets the function decide when only the name of the file agrees', async () => {
    assert.equal(await locate('count', 'util.cpp'), 'tools/util.cpp');
    assert.equal(await locate('main', 'util.cpp'), undefined);
    assert.equal(await locate('vendor::checkout', '/vendor/shop.cpp'), undefined);
  });

  it('finds a function as each tool prints it', async () => {
    for (const [name, line] of [
      ['shop::Basket::add(std::pair<int, int>)', 2],
      ['shop::Basket::add(int, void (*)(int, int)) const', 3],
      ['shop::Basket::~Basket', 4],
      ['shop::Basket::operator<(shop::Basket const&) const', 5],
      ['unsigned int* shop::make<unsigned int>(unsigned int)', 6],
      ["`anonymous namespace'::pay", 8],
      ['(anonymous namespace)::pay()::{lambda()#1}::operator()() const', 8],
    ] as const) {
      assert.equal(await locate(name), `till/shop.cpp:${line}`, name);
    }
  });

  it('gives no place where it cannot tell', async () => {
    for (const name of [
      'main',
      'shop::Basket::add',
      'other::Basket::~Basket',
      'Till::pay',
      'add',
      '<signal handler called>',
    ])
      assert.equal(await locate(name), undefined, name);
  });

  it("leaves the system's frames alone, and marks what was found by name", async () => {
    const log = `#0  0x00007f3a5c4a1b2c in raise () from /lib64/libc.so.6
      #1  0x00007f3a5c4a1b30 in raise (sig=6) at ../sysdeps/posix/raise.c:26
      #2  0x0000000000401190 in tidy() ()`;
    const [{ stack }] = (await readLog(log, {}, { sources: new Locator(root) })).events;
    assert.deepEqual(
      stack.map(({ file, lookedUp }) => [file, lookedUp]),
      [
        [undefined, undefined],
        ['../sysdeps/posix/raise.c', undefined],
        [path.join(root, 'till/src/Util.cpp'), true],
      ],
    );
  });
});
