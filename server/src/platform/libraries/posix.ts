// The functions of POSIX and C that open a file descriptor, close one, or only borrow what they are given.
import { anyOf } from '../any-of';
import { type Library, type LibraryEntry } from './library';

const BORROWS: LibraryEntry = { arguments: Array.from({ length: 8 }, () => 'borrows') };
const OPENS: LibraryEntry = { ...BORROWS, returns: 'file-descriptor' };

// Some that seem to belong here keep the pointer, as `setvbuf`, `putenv` and `strtok` do, or return it, as `strchr` and
// `realpath` do.
const BUFFERS = anyOf(`strncat strncmp strcasecmp strncasecmp strnlen strspn strcspn strlcpy strlcat strftime wcslen
  wcscpy wcsncpy wcscmp mbstowcs wcstombs bzero bcopy explicit_bzero atoi atol atoll atof sscanf vsprintf vsnprintf
  vfprintf perror fputc fgetc getc putc rewind fseeko ftello fileno`);
const FILES = anyOf(`pread pwrite readv writev lseek fstat fstatat fstatfs fsync fdatasync ftruncate posix_fallocate
  posix_fadvise fchmod fchown fchdir flock lockf fcntl ioctl isatty tcgetattr tcsetattr tcflush msync madvise mprotect dlsym sendfile dup2 dup3
  dprintf lstat readlink mkdir rmdir unlink chdir chmod gethostname getrandom`);
const SOCKETS = anyOf(`recvfrom recvmsg sendto sendmsg getsockopt setsockopt getsockname getpeername inet_pton
  epoll_ctl epoll_wait inotify_add_watch timerfd_settime`);

/** What `mmap` gives in place of null. */
export const MAP_FAILED = 'MAP_FAILED';

export const POSIX: Library = {
  namespaces: ['', 'std'],
  // Where other libraries are fond of a name, it counts only with the right number of arguments.
  api: {
    'open|open64|creat(*, *)': OPENS,
    'open|open64|socket|accept(*, *, *)': OPENS,
    'dup(*)': OPENS,
    [anyOf(`openat accept4 mkstemp mkostemp shm_open memfd_create epoll_create epoll_create1 eventfd timerfd_create
      inotify_init inotify_init1 kqueue posix_openpt`)]: OPENS,
    'mmap|mmap64|dlopen': { ...BORROWS, returns: 'owned' },
    'close|closesocket|dlclose(*)': { arguments: ['destroys'] },
    'munmap(*, *)': { arguments: ['destroys'] },
    'fdopen|fdopendir': { arguments: ['unknown'], returns: 'owned', does: ['uses-c-runtime'] },

    'listen|shutdown|stat|access(*, *)': BORROWS,
    'read|write|bind|connect|poll(*, *, *)': BORROWS,
    'recv|send(*, *, *, *)': BORROWS,
    // In a file that has opened `std::filesystem`, these may still be C's functions or the algorithms.
    'remove|rename|copy': {},
    [`${BUFFERS}|${FILES}|${SOCKETS}`]: BORROWS,
  },
};
