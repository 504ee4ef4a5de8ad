/* The bytes of a raw log. debug-adapter/src/record/raw-log.ts reads them, and docs/recording.md describes them. */
#ifndef LANDINGPAD_LOG_FORMAT_H
#define LANDINGPAD_LOG_FORMAT_H

#include <stdint.h>

#define LP_LOG_MAGIC "LPRAWLOG"
enum { LP_LOG_VERSION = 1, LP_LOG_HEADER_SIZE = 8192 };

/* Times are nanoseconds on a monotonic clock that all processes share. */
struct lp_log_header {
  char magic[8];
  uint32_t version;
  uint32_t incomplete; /* Set when a thread could get no more space. */
  uint32_t pid;
  uint32_t parent_pid;
  uint64_t time;
  uint64_t unix_time;
  uint32_t command_size;
  char executable[1024];
  char command[LP_LOG_HEADER_SIZE - 1068]; /* Each argument ends in a zero byte. */
};

/* A chunk belongs to one thread. Its records follow, each aligned to 8 bytes, up to a zero header or its end. */
struct lp_chunk {
  uint32_t size;
  uint32_t thread; /* Counts from 1 in each log, since the system reuses its own ids. */
};

/* A record's header is one word, so that one store commits it: kind | flags << 16 | payload size << 32. */
enum lp_record_flag {
  LP_REPEAT = 1, /* No payload. In place of a size: the offset in this chunk of a record that says the same. */
  LP_LAST = 2    /* What follows in this chunk is not a record. */
};

enum lp_record_kind {
  /* Facts, which the events after them use. */
  LP_THREAD = 1,  /* struct lp_thread */
  LP_MODULES = 2, /* No payload. The LP_MODULE records after it replace those before. */
  LP_MODULE = 3,  /* struct lp_module, then the path */
  LP_TYPE = 4,    /* A mangled type name */
  LP_MESSAGE = 5, /* Text */
  LP_STACK = 6,   /* A list of uint64_t, innermost first: an address inside each frame's current instruction */
  LP_VISITS = 7,  /* A list of struct lp_visit, for the thread's newest unwind that is still under way */
  LP_ITEM = 8,    /* struct lp_item */
  LP_LOST = 9,    /* A list of struct lp_loss, for the same unwind as LP_VISITS */
  LP_LEAKS = 10,  /* A list of struct lp_leak */

  /* Events. Each is a struct lp_event. */
  LP_THROW = 32,           /* subject: the exception object. Uses LP_TYPE, LP_MESSAGE and LP_STACK. */
  LP_RETHROW_POINTER = 33, /* As LP_THROW, for std::rethrow_exception. */
  LP_RETHROW = 34,         /* `throw;`. Uses LP_STACK. */
  LP_CREATE = 35,          /* subject: an exception object that was made without a throw. */
  LP_CATCH = 36,           /* subject: 1 for a C++ exception, 0 for a foreign one. */
  LP_END_CATCH = 37,
  LP_TERMINATE = 38, /* subject: 1 if the handler just entered does nothing else. */
  LP_FAULT = 39,     /* subject: the signal. Uses LP_STACK. */

  /* Events of the e32 runtime. */
  LP_LEAVE = 48,   /* subject: the code. Uses LP_STACK. Its pops follow, and then the throw that carries it. */
  LP_PANIC = 49,   /* subject: the reason. Uses LP_MESSAGE, for the category, and LP_STACK. */
  LP_TRAP = 50,    /* Uses LP_STACK. */
  LP_UNTRAP = 51,  /* A TRAP ends without a leave. Uses LP_STACK. */
  LP_PUSH = 52,    /* Uses LP_ITEM, LP_STACK, and LP_TYPE for an object with a vtable. */
  LP_POP = 53,     /* subject: an enum lp_pop. Uses LP_STACK. */
  LP_HIDE = 54,    /* The next TRAP, push or leave is the runtime's own. */
  LP_SUSPECT = 55, /* subject: the address that the next panic is about. */

  /* Events of the heap. Allocations are numbered from 1 in each process. */
  LP_ALLOCATE = 64,          /* subject: its number. Uses LP_STACK. */
  LP_FREE = 65,              /* subject: its number. */
  LP_FAIL_ALLOCATION = 66,   /* subject: its number. Uses LP_STACK. */
  LP_LEAK_CHECK = 67,        /* Uses LP_LEAKS. */
  LP_OUT_OF_SCAN_BUDGET = 68 /* Some unwinds have no LP_LOST, whatever they lost. */
};

struct lp_event {
  uint64_t time;
  uint64_t subject;
};

struct lp_thread {
  uint64_t system_id;
  char name[32];
};

struct lp_module {
  uint64_t start;
  uint64_t end;
  uint64_t bias; /* An address in memory, less the same address in the file. */
  uint32_t build_id_size;
  uint8_t build_id[36];
};

enum lp_verdict {
  LP_SEARCH_DECLINED = 1,
  LP_SEARCH_FOUND = 2,
  LP_CLEANUP_DECLINED = 3,
  LP_CLEANUP_PAD = 4,
  LP_HANDLER_PAD = 5,
  LP_HANDLER_ENTERED = 6 /* address: inside the catch clause. */
};

struct lp_visit {
  uint64_t verdict;
  uint64_t address; /* As in LP_STACK. */
  uint64_t landing_pad;
};

enum lp_pop { LP_POP_ONLY = 0, LP_POP_AND_DESTROY = 1, LP_DESTROY_LEVEL = 2 };

struct lp_item {
  uint64_t address;
  uint64_t operation;
  uint64_t allocation; /* 0 if the address is not that of a cell. */
  uint64_t size;
};

/* An open handle is followed as an allocation of no size. Its number is this plus the handle's value. */
#define LP_FIRST_HANDLE ((uint64_t)1 << 40)

enum lp_grip { LP_UNREACHABLE = 0, LP_REACHABLE = 1, LP_ON_STACK = 2 };

/* An allocation that nothing points to once an unwind has been caught. It may still be freed. */
struct lp_loss {
  uint64_t allocation;
  uint64_t grip; /* As the unwind began. */
};

struct lp_leak {
  uint64_t allocation;
  uint64_t size;
  uint64_t owned_size; /* Of the leaked cells that it points to, which are not listed themselves. */
  uint64_t grip;       /* As the allocation failed, in a sweep. */
};

#endif
