import assert from 'node:assert/strict';
import path from 'node:path';
import { landingpad } from '../../support/cli';
import { assertRefused, compile, example, programSource, record, recorderEnv } from '../../support/recording';
import { scratchFolder } from '../../support/scratch';

function showText(command: string[]) {
  const { stdout } = landingpad(['show', record(command).trace], { cwd: path.dirname(example), env: recorderEnv });
  return stdout.replace(/process \d+/g, 'process N');
}

describe('landingpad show', () => {
  it('tells the story of the example', () => {
    const story = showText([compile(example)]).split('\n\n')[3];
    // Compilers differ in the line that they give a landing pad.
    assert.equal(
      story.replace(/:\d+(?=: its landing pad)/g, ''),
      `#2 throw std::invalid_argument: stoi (thread orders, process N)
  from    parseQuantity(std::string const&) at orders.cpp:36
  search  parseQuantity(std::string const&) at orders.cpp:36: no handler here
          reserve(std::map<…>&, std::string const&) at orders.cpp:42: no handler here
          importOrders(std::map<…>&, std::vector<…> const&) at orders.cpp:51: it has a catch, but not for this type
          main at orders.cpp:62: a handler matches
  cleanup parseQuantity(std::string const&) at orders.cpp:36: nothing to clean up
          reserve(std::map<…>&, std::string const&) at orders.cpp: its landing pad cleans up
            runs std::string::~basic_string() (inferred)
            runs std::string::~basic_string() (inferred)
          importOrders(std::map<…>&, std::vector<…> const&) at orders.cpp: its landing pad cleans up
            runs Transaction::~Transaction() (inferred)
          main at orders.cpp:63: the handler takes over
            runs std::vector<…>::~vector() (inferred)
  caught in main`,
    );
  });

  it('tells a repeated route once', () => {
    const text = showText([compile(programSource('scenarios.cpp')), 'repeat', '3']);
    assert.equal(text.match(/^ {2}from /gm).length, 1);
    assert.equal(text.match(/by the same route as #1/g).length, 2);
  });

  it("escapes the control characters of a program's text", () => {
    const text = showText([compile(programSource('scenarios.cpp')), 'odd-types']);
    assert.match(text, /Diamond: line one\\x0a\\x1b\[31mline two/);
  });

  it('refuses what is not a trace', () => {
    const cwd = scratchFolder({ empty: '', 'notes.txt': 'These are some notes, and no trace.' });
    assertRefused(landingpad(['show', 'absent'], { cwd }), /cannot read absent: no such file/);
    assertRefused(landingpad(['show', '.'], { cwd }), /cannot read \.: .*directory/);
    assertRefused(landingpad(['show', 'empty'], { cwd }), /empty is not a Landingpad trace/);
    assertRefused(landingpad(['show', 'notes.txt'], { cwd }), /notes\.txt is not a Landingpad trace/);
  });
});
