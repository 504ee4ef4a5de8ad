// The calls of the system and of common C libraries that take no input. They fail only if they are misused, or if the
// process runs out of memory or descriptors, so a throw that reports their failure is no more likely than `bad_alloc`.
import { anyOf } from '../any-of';

const SYNCHRONIZING = String.raw`pthread_(mutex|cond|rwlock|spin|attr|key|barrier|[gs]etspecific|once|sigmask|join|detach)\w*
  pthread_(create|cancel|kill|atfork|setcancel(state|type)|[gs]etname_np|getattr_np|getschedparam|getaffinity_np)
  mtx_\w+ cnd_\w+ tss_\w+ thrd_(create|join|detach) sem_(init|destroy|post|getvalue|close) semaphore_(create|destroy|signal) sched_(yield|get\w+)
  WaitFor(SingleObject|MultipleObjects)(Ex)? SetEvent ResetEvent ReleaseMutex ReleaseSemaphore CreateThread
  Create(Event|Mutex|Semaphore|WaitableTimer)[AW]? SetWaitableTimer Tls(Alloc|Free|[GS]etValue) CloseHandle`;
const MEMORY = String.raw`malloc calloc realloc(array)? strn?dup wcsdup (posix_)?memalign aligned_alloc _aligned_malloc
  munmap munlock(all)? mprotect (posix_)?madvise (Heap|Local|Global|Virtual|CoTaskMem)(Alloc|Free) VirtualUnlock Global(Lock|Unlock)
  SysAllocString(Len|ByteLen)? UnmapViewOfFile`;
const FORMATTING = String.raw`_?v?(s|sn|as|sw|snw|sc)printf(_s)? (str|wcs)ftime(_l)? strerror(_[rs])? inet_ntop iconv_open
  (ctime|asctime)(_[rs])? FormatMessage[AW]? MultiByteToWideChar WideCharToMultiByte`;
const TIME = String.raw`time times mktime timegm clock gettimeofday clock_get(time|res) timespec_get (local|gm)time(_[rs])? [gs]etitimer
  timer(fd)?_(create|[gs]ettime|delete) QueryPerformance(Counter|Frequency) (File|System)TimeTo\w+Time`;
/** A process may always ask about itself, and go back to an identity that it has had. */
const PROCESS = String.raw`getrusage getrlimit getpriority getloadavg sysconf sysinfo confstr uname gethostname
  get(res|e)?[ug]id get(p|pp|t)id GetCurrent(Process|Thread)(Id)? pthread_self getrandom getentropy getgroups sete[ug]id (un)?setenv putenv atexit (get|make|swap)context posix_spawn(attr|_file_actions)_\w+
  sig(emptyset|fillset|addset|delset|ismember|action|procmask|altstack|pending|wait) signal raise WSA(Startup|Cleanup)
  GetExitCode(Process|Thread) GetModuleFileName[AW]? DuplicateHandle SetHandleInformation`;
/** These make a descriptor that leads nowhere yet, or ask about or set up one that is already open. */
const DESCRIPTORS = String.raw`signalfd eventfd(_read|_write)? epoll_(create1?|ctl) kqueue inotify_init1? pipe2?
  socketpair CreatePipe dup[23]? fdopen fileno WSAPoll fstat(v?fs)?(64)? getsockname ioctlsocket getsockopt
  fch(mod|own) _?[fl]?(seek|tell)(o|i?64|o64)? f[gs]etpos GetFileSize(Ex)? SetFilePointer(Ex)?`;
/** These give back what has nothing left to write. `close` and `fclose` can report a write that was put off. */
const RELEASING = String.raw`closedir closesocket iconv_close dlclose FreeLibrary FindClose RegCloseKey shmdt mq_close
  egl(Destroy\w+|Terminate)`;
/** These only allocate a context, set it up, or feed it bytes that cannot be wrong. */
const LIBRARIES = String.raw`curl_(global|easy|multi|share|mime)_init curl_(easy|multi|share)_setopt curl_slist_append
  curl_easy_escape curl_multi_(add|remove)_handle CryptAcquireContext[AW]? (EVP_\w+_CTX|HMAC_CTX|BN|BN_CTX|BIO|SSL|SSL_CTX|X509|X509_STORE)_(new|create)
  EVP_Digest(Init|Update|Final)(_ex)? (MD5|SHA\d+)_(Init|Update|Final) (de|in)flate(Init2?|Reset|End)
  BZ2_bz(Dec|C)ompress(Init|End) lzma_\w+_(en|de)coder ZSTD_(create|init)[CD](Ctx|Stream) LZ4F?_create\w+
  XML_ParserCreate(NS)? xmlNew(Doc|Node|Child|Text|Prop|ParserCtxt) xmlXPathNewContext xmlBufferCreate
  png_create_\w+_struct av\w*_alloc(_context3?)? av_mallocz? sqlite3_(malloc|mprintf)
  event_new uv_(loop|async|timer)_init udev_enumerate_new udev_\w+_add_match_\w+ luaL_newstate SDL_Create(Mutex|Cond|Semaphore)
  event_(add|del) udev_monitor_new_from_netlink zmq_init zmq_msg_(init\w*|copy|move|close)
  H5I(get_\w+|(inc|dec)_ref|is_valid) H5[PST]close H5[PS]create sqlite3_(bind_\w+|clear_bindings) libusb_alloc_transfer
  snd_\w+_malloc cairo_create \w+_up_ref X509_STORE_CTX_(new|init) evbuffer_(new|add|expand|(reserve|commit)_space)`;
const ALL = [SYNCHRONIZING, MEMORY, FORMATTING, TIME, PROCESS, DESCRIPTORS, RELEASING, LIBRARIES];
const RELIABLE = new RegExp(`^(${anyOf(ALL.join(' '))})$`);

/** What these do depends on a command or an option. For those listed, they only read or set a flag of the descriptor. */
const RELIABLE_COMMANDS = new Map([
  ['fcntl', { position: 1, commands: /\bF_([GS]ETF[DL]|DUPFD(_CLOEXEC)?)$/ }],
  ['ioctl', { position: 1, commands: /\bFIO(NBIO|NREAD|CLEX)$/ }],
  ['setsockopt', { position: 2, commands: /\b(?!\w*(MEMBERSHIP|GROUP|DEVICE))[A-Z][A-Z\d_]+$/ }],
]);

/** `args` holds the spelling of each argument that is a named constant. */
export function isReliable(name: string, args: readonly string[]): boolean {
  const depending = RELIABLE_COMMANDS.get(name);
  if (depending) return depending.commands.test(args[depending.position] ?? '');
  // One that makes an object out of nothing can only run out of memory.
  return RELIABLE.test(name) || (args.length === 0 && /_(new|alloc)$/.test(name));
}

/** A wait is as reliable, except that any signal which has a handler makes it fail with `EINTR`. */
export function isInterruptible(name: string): boolean {
  return /^(p?poll|p?select|epoll_p?wait|sem_wait|(clock_)?nanosleep|u?sleep)$/.test(name);
}

/** The functions that make a descriptor by which a process wakes itself, and those that fill an array with two. */
export const MAKES_WAKE_UP = /^(eventfd|timerfd_create)$/;
export const FILLS_WAKE_UPS = /^(pipe2?|socketpair)$/;
