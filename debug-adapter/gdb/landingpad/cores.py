"""What only a core dump needs: its threads, and the exception that one of them was dying of."""

import os
import re
import struct

import gdb

from . import printers
from .commands import quoted, run

# These are of the Itanium C++ ABI on 64-bit machines, as in debug-adapter/native/abi/exception.c.
WORD = 8
UNWIND_HEADER_SIZE = 32
TYPE_BEFORE_OBJECT = 112
NEXT_BEFORE_UNWIND_HEADER = 48
WHAT_IN_VTABLE = 2 * WORD
# By each runtime's exception class: where its headers have the unwind header, and the pointer to another's object.
HEADER_LAYOUTS = {b"++CCUNG": (80, 0), b"++CGNLC": (96, 8)}

# The variables of the libraries that were loaded at the start lie just below a thread's pointer.
THREAD_STORAGE = 64 << 10
# glibc's description of the thread lies just above it, and holds the values of the first keys.
THREAD_DESCRIPTOR = 2048
PAGE = 4096
LONGEST_MESSAGE = 4096
STANDARD_WHAT = re.compile(r"std::(runtime|logic)_error::what\(")
MOST_BASES = 16


def open_core(program, core, sysroot=None):
    """Gives the ids of the threads. The one that got the signal comes first."""
    if sysroot:
        run(f"set sysroot {sysroot}")
    run(f"file {quoted(program)}")
    # Versions differ in whether `core-file` takes quotes, so the core gets a plain name in the scratch folder.
    os.symlink(core, "core")
    run("core-file core")
    printers.register()
    threads = sorted(gdb.selected_inferior().threads(), key=lambda each: each != gdb.selected_thread())
    return [thread.ptid[1] for thread in threads]


def select_thread(id):
    """Gives its stack pointer."""
    next(thread for thread in gdb.selected_inferior().threads() if thread.ptid[1] == id).switch()
    return int(gdb.newest_frame().read_register("rsp"))


def read(address, size):
    try:
        return bytes(gdb.selected_inferior().read_memory(address, size))
    except (gdb.error, OverflowError):
        return b""


def word_at(address):
    return int.from_bytes(read(address, WORD), "little")


def text_at(address):
    text = b""
    while len(text) < LONGEST_MESSAGE and b"\0" not in text:
        piece = read(address + len(text), PAGE - (address + len(text)) % PAGE)
        if not piece:
            return None
        text += piece
    return text.split(b"\0")[0][:LONGEST_MESSAGE].decode("utf-8", "replace")


def pointers_in(memory):
    return [word for (word,) in struct.iter_unpack("<Q", memory) if word > PAGE]


def thread_local_words():
    end = top = int(gdb.newest_frame().read_register("fs_base"))
    while top - end < THREAD_STORAGE:
        start = (end - 1) // PAGE * PAGE
        piece = read(start, end - start)
        if not piece:
            break
        yield from reversed(pointers_in(piece))
        end = start
    # libc++abi may keep its list on the heap, under a key of the thread's.
    yield from map(word_at, pointers_in(read(top, THREAD_DESCRIPTOR)))


def caught_at(header):
    """If `header` is a `__cxa_exception`: its object, and the header of the exception that was caught before it."""
    for exception_class, (unwind, primary) in HEADER_LAYOUTS.items():
        found = read(header + unwind, WORD)
        if found[1:] == exception_class:
            # A rethrown `std::exception_ptr` has a header of its own, which points to the object.
            thrown = word_at(header + primary) if found[0] == 1 else header + unwind + UNWIND_HEADER_SIZE
            return thrown, word_at(header + unwind - NEXT_BEFORE_UNWIND_HEADER)
    return None


def message_of(thrown):
    """Only the standard library's own `what()` is known to return the pointer that follows the vtable's."""
    for base in range(thrown, thrown + MOST_BASES * WORD, WORD):
        what = word_at(word_at(base) + WHAT_IN_VTABLE)
        if what and STANDARD_WHAT.match(run(f"info symbol {what:#x}")):
            return text_at(word_at(base + WORD))
    return None


def handled_exception():
    """The runtime catches an exception before it terminates, and keeps what it has caught in a thread-local list."""
    thrown, older = next(filter(None, map(caught_at, thread_local_words())), (None, None))
    name = thrown and text_at(word_at(word_at(thrown - TYPE_BEFORE_OBJECT) + WORD))
    if not name:
        return None
    return {"address": thrown, "mangledType": name.lstrip("*"), "message": message_of(thrown), "isOnly": not older}
