import { describeCases, sanitizers, strict } from '../debug-adapter/e32/suite';

describeCases('e32 runtime from g++, in a program from clang', ['g++'], ['clang++', '-O2']);
describeCases('e32 runtime from clang, in a C++11 program from g++', ['clang++', ...strict], ['g++', '-std=gnu++11']);
describeCases('e32 runtime from clang, under ASan and UBSan', ['clang++', ...sanitizers], ['clang++', ...sanitizers]);
