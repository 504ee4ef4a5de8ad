import type { LogFormat } from '../reading/format';
import { dExcFormat } from './d-exc';
import { dbgHelpFormat } from './dbghelp';
import { deviceTracerFormat } from './device-tracer';
import { eka2l1Format } from './eka2l1';
import { gdbFormat } from './gdb';
import { kernelTraceFormat } from './kernel-trace';
import { minidumpFormat } from './minidump';
import { sanitizerFormat } from './sanitizer';
import { winDbgFormat } from './windbg';

/**
 * Where two formats could take the same line of a log, the earlier one does: a sanitizer's frames look like gdb's, and
 * minidump's like much else.
 */
export const FORMATS: readonly LogFormat[] = [
  deviceTracerFormat,
  gdbFormat,
  sanitizerFormat,
  dbgHelpFormat,
  winDbgFormat,
  eka2l1Format,
  kernelTraceFormat,
  dExcFormat,
  minidumpFormat,
];
