import type { LogFormat } from '../reading/format';
import { androidFormat } from './android';
import { appleFormat } from './apple';
import { backtraceSymbolsFormat } from './backtrace-symbols';
import { backwardFormat } from './backward';
import { bugCheckFormat } from './bug-check';
import { dExcFormat } from './d-exc';
import { dbgHelpFormat } from './dbghelp';
import { deviceTracerFormat } from './device-tracer';
import { eka2l1Format } from './eka2l1';
import { eventViewerFormat } from './event-viewer';
import { gdbFormat } from './gdb';
import { glogFormat } from './glog';
import { hotSpotFormat } from './hotspot';
import { kernelTraceFormat } from './kernel-trace';
import { lastWordsFormat } from './last-words';
import { lldbFormat } from './lldb';
import { minidumpFormat } from './minidump';
import { openMpiFormat } from './open-mpi';
import { panicDialogFormat } from './panic-dialog';
import { sanitizerFormat } from './sanitizer';
import { stacktraceFormat } from './stacktrace';
import { systemdFormat } from './systemd';
import { ucxFormat } from './ucx';
import { unrealFormat } from './unreal';
import { valgrindFormat } from './valgrind';
import { visualStudioFormat } from './visual-studio';
import { winDbgFormat } from './windbg';
import { wineFormat } from './wine';

/**
 * Where two formats could take the same line of a log, the earlier one does. Six begin a frame with "#" and its number,
 * of which the sanitizers' is the loosest, and some reports quote the last words.
 */
export const FORMATS: readonly LogFormat[] = [
  deviceTracerFormat,
  openMpiFormat,
  hotSpotFormat,
  wineFormat,
  androidFormat,
  lldbFormat,
  backwardFormat,
  systemdFormat,
  gdbFormat,
  valgrindFormat,
  appleFormat,
  lastWordsFormat,
  glogFormat,
  backtraceSymbolsFormat,
  ucxFormat,
  sanitizerFormat,
  stacktraceFormat,
  dbgHelpFormat,
  bugCheckFormat,
  winDbgFormat,
  eka2l1Format,
  kernelTraceFormat,
  dExcFormat,
  panicDialogFormat,
  minidumpFormat,
  unrealFormat,
  visualStudioFormat,
  eventViewerFormat,
];
