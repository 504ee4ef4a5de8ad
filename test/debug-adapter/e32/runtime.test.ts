import { describeCases, sanitizers, strict } from './suite';

describeCases('e32 runtime, optimised', ['g++'], ['g++', '-O2']);
describeCases('e32 runtime, under ASan and UBSan', ['g++', ...sanitizers, ...strict], ['g++', ...sanitizers]);
