import { describeLeaves } from '../debug-adapter/launch/leave-behaviours';
import { describeSweeps } from '../debug-adapter/sweep/behaviours';

for (const compiler of [
  ['g++', '-g', '-O2'],
  ['clang++', '-g'],
]) {
  describeLeaves(compiler);
}
describeSweeps(['g++', '-g', '-O2']);
describeSweeps(['clang++', '-g', '-std=c++17']);
