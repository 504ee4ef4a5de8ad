import assert from 'node:assert/strict';
import { shortName } from '../../common/demangled-names';

describe('a function name', () => {
  const long = 'a_rather_long_namespace::and_a_rather_long_class_name';
  const cases = [
    ['Store<int>::save(int) const', 'Store<int>::save(int) const'],
    ['f(std::__1::basic_string<char, std::__1::char_traits<char>, std::__1::allocator<char> >&)', 'f(std::string&)'],
    [`Store<${long}<int> >::save(int)`, 'Store<…>::save(int)'],
    [`Store::operator()(${long}) const`, 'Store::operator()(…) const'],
    [`operator<(${long}<int>)`, 'operator<(…)'],
  ];
  for (const [name, short] of cases) it(`is shown as ${short}`, () => assert.equal(shortName(name), short));
});
