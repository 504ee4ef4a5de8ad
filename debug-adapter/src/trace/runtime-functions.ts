/** The functions through which the C and C++ runtimes throw, unwind and end a program, by the names that stacks give. */
import { isSystemModule, isSystemSource } from '../../../common/system-code';
import type { Frame } from './model';

const namesByRole = {
  throw: '__cxa_throw _CxxThrowException CxxThrowException objc_exception_throw',
  rethrow: `__cxa_rethrow __cxa_rethrow_primary_exception std::rethrow_exception __ExceptionPtrRethrow
    objc_exception_rethrow`,
  unwind: `_Unwind_RaiseException _Unwind_RaiseException_Phase2 _Unwind_Resume _Unwind_Resume_or_Rethrow
    _Unwind_SjLj_RaiseException _Unwind_SjLj_Resume __gnu_Unwind_RaiseException __gnu_Unwind_Resume`,
  /** A thread that is cancelled unwinds with no exception. */
  'forced-unwind': '_Unwind_ForcedUnwind _Unwind_ForcedUnwind_Phase2',
  /** It reads a frame's tables, and so is the one to find that no exception may leave that frame. */
  personality: `__gxx_personality_v0 __gxx_personality_sj0 __gxx_personality_seh0 __CxxFrameHandler __CxxFrameHandler3
    __CxxFrameHandler4 __InternalCxxFrameHandler __FrameUnwindFilter`,
  /** What a compiler calls when an exception arrives at a noexcept border. */
  border: '__cxa_call_terminate __clang_call_terminate __std_terminate __cxa_call_unexpected',
  /** Windows has found no handler. */
  unhandled: 'UnhandledExceptionFilter __scrt_unhandled_exception_filter __CxxUnhandledExceptionFilter',
  /** Visual C++ runs catch blocks and destructors through these, on top of the frames of the throw. */
  funclet: `_CallSettingFrame _CallSettingFrame_LookupContinuationIndex __CxxCallCatchBlock CallCatchBlock
    __FrameHandler3::CxxCallCatchBlock __FrameHandler4::CxxCallCatchBlock RcConsolidateFrames`,
  terminate: `std::terminate std::__terminate __terminate terminate failed_throw __gnu_cxx::__verbose_terminate_handler
    demangling_terminate_handler default_terminate_handler default_terminate _objc_terminate objc_terminate`,
  'pure-virtual': '__cxa_pure_virtual __cxa_deleted_virtual _purecall',
  /** The heap of Windows has found its own data damaged. */
  'heap-failure': 'RtlpLogHeapFailure RtlpReportHeapFailure RtlpHeapHandleError RtlpHpHeapHandleError',
  abort: 'abort __abort abort_message __abort_message',
  raise: `raise gsignal kill tgkill pthread_kill __pthread_kill __pthread_kill_implementation __pthread_kill_internal
    thr_kill __raise RaiseException`,
  /** It lies between a signal's handler and the code that the signal interrupted. */
  trampoline: `<signal __restore_rt __default_sa_restorer __default_rt_sa_restorer
    _sigtramp __kernel_sigreturn __kernel_rt_sigreturn KiUserExceptionDispatch
    KiUserExceptionDispatcher`,
};

export type Role = keyof typeof namesByRole;

const roles = new Map(
  Object.entries(namesByRole).flatMap(([role, names]) => names.split(/\s+/).map((name) => [name, role as Role])),
);

/** Names that any program might use, and so have their role only in one library. */
const localNames = new Map<string, { library: string; role: Role }>([
  // FreeBSD's runtime jumps to this when it finds no handler, so `__cxa_throw` has no frame.
  ['report_failure', { library: 'libcxxrt', role: 'throw' }],
]);

/** A debugger adds a namespace or glibc's inner prefix, and a sanitizer or a linker may have wrapped the function. */
const leadingName = /^(?:__cxxabiv1::|__GI_+(?=[a-z])|__interceptor_|__wrap_)?(<?[\w:]{1,50})/;

export function roleOf({ function: whole = '', file, module }: Frame): Role | undefined {
  // glibc's trampoline is written in assembler, and has a file but no name.
  if (whole === '') return file?.endsWith('sigaction.c') ? 'trampoline' : undefined;
  const name = leadingName.exec(whole)?.[1] ?? '';
  const local = localNames.get(name);
  if (local) return (file ?? module)?.includes(local.library) ? local.role : undefined;
  const role = roles.get(name);
  if (role === undefined || !/^[a-z]+$/.test(name) || whole.startsWith('__') || isSystemModule(module ?? ''))
    return role;
  // A program may have a function of the same plain name. C's own have no list of parameters.
  const isOfC = whole === name && (file === undefined || isSystemSource(file));
  return isOfC ? role : undefined;
}
