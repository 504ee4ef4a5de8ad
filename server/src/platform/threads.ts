// The functions that run code which they are given: on a thread, as a coroutine, or as a callback.
import { anyOf } from './any-of';

/**
 * The numbers are indices of arguments: the entry function, the stack's size, or the object that describes the stack.
 */
export interface Starter {
  readonly what: 'thread' | 'coroutine';
  readonly entry: number;
  readonly size?: number;
  readonly attributes?: number;
  /** On Windows a size is only what is committed at first, unless these flags make it the limit. */
  readonly flags?: number;
}

export const STARTERS = new Map<string, Starter>([
  ['pthread_create', { what: 'thread', entry: 2, attributes: 1 }],
  ['thrd_create', { what: 'thread', entry: 1 }],
  ['CreateThread', { what: 'thread', entry: 2, size: 1, flags: 4 }],
  ['_beginthreadex', { what: 'thread', entry: 2, size: 1, flags: 4 }],
  ['_beginthread', { what: 'thread', entry: 0 }],
  ['SDL_CreateThread', { what: 'thread', entry: 0 }],
  ['g_thread_new', { what: 'thread', entry: 1 }],
  ['uv_thread_create', { what: 'thread', entry: 1 }],
  ['thread_group::create_thread', { what: 'thread', entry: 0 }],
  ['RThread::Create', { what: 'thread', entry: 1, size: 2 }],
  ['makecontext', { what: 'coroutine', entry: 1, attributes: 0 }],
  ['CreateFiber', { what: 'coroutine', entry: 1 }],
  ['CreateFiberEx', { what: 'coroutine', entry: 3, size: 1 }],
]);

/** Whether a call gives Asio's pool some work. An `io_context` is different: its `run` throws what the work does. */
export function isPosting(name: string, executor: string | undefined): boolean {
  return executor === 'thread_pool' && /^(post|dispatch|defer)$/.test(name);
}

/** These start a thread in a container of threads, whose declaration may be in another file. */
export const EMPLACING = ['emplace_back', 'emplace'];

/** A file with none of these words starts nothing, except by emplacing. */
export const STARTING_WORDS = [
  'thread',
  'jthread',
  'RThread',
  'KDefaultStackSize',
  'create_thread',
  'thread_pool',
  ...STARTERS.keys(),
];

/** For each class of a library, the method that its derived classes override to be run on a thread with no handler. */
export const THREAD_METHODS = new Map([
  ['QThread', 'run'],
  ['QRunnable', 'run'],
]);

const C_LIBRARY =
  /^(qsort(_[rs])?|bsearch|l(find|search)|t(search|find|walk)|n?ftw|scandir|atexit|at_quick_exit|signal)$/;
/** The prefixes that common C libraries give their names. */
const COMMON_LIBRARIES = new RegExp(
  `^(${anyOf(`sqlite3_ curl_ uv_ ev(ent|http)_ XML_Set xml(Read|Create|Set|SAX) g_(signal|idle|timeout|bus|dbus)_ glfwSet pcap_
    Pa_ pa_ jack_set_ archive_(read|write)_ FLAC__ ov_ sf_open_virtual SF_VIRTUAL_IO TIFFClientOpen avio_alloc_context
    fuse_ wl_\\w+_listener sd_(bus|event)_ dbus_ libusb_ mosquitto_ nghttp2_ (ll)?http_(parser_)?settings yajl_ MHD_
    SSL_(CTX_)?set_`)})`,
);

/** Whether a function or a struct that the project does not declare belongs to code in C. */
export function takesCallbacksInC(name: string): boolean {
  return C_LIBRARY.test(name) || COMMON_LIBRARIES.test(name);
}
