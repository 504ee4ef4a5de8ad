"""Runs inside gdb, and answers the requests of debug-adapter/src/values/gdb.ts, one line of JSON each."""

import json
import os
import sys

import gdb

sys.dont_write_bytecode = True
sys.path.insert(0, os.path.dirname(__file__))

from landingpad import cores, frames, printers, variables

# Standard output is left to gdb and to whatever the user's own scripts print.
REQUESTS, REPLIES = 3, 4

# The user's gdbinit has been read for its pretty-printers, and may have changed any of these.
SETTINGS = [
    "confirm off",
    "pagination off",
    "width unlimited",
    "language c++",
    "may-call-functions off",
    "write off",
    "output-radix 10",
    "backtrace limit unlimited",
    "backtrace past-main on",
    "print address on",
    "print symbol on",
    "print pretty off",
    "print null-stop on",
    "print repeats unlimited",
    "python print-stack none",
    "host-charset UTF-8",
    "target-charset UTF-8",
]


def quoted(path):
    """As an argument of a command that splits its arguments as a shell does."""
    return '"' + path.replace("\\", "\\\\").replace('"', '\\"') + '"'


def run(command):
    if "\n" in command:
        raise gdb.error("a file's name holds a line break")
    return gdb.execute(command, to_string=True)


def load_modules(modules):
    # A snapshot leaves out code and constants, and these are the only bytes that may come from the files.
    run("set trust-readonly-sections on")
    for module in modules:
        run(f"add-symbol-file {quoted(module['file'])} -o {module['bias']:#x}")
    printers.register()


def open_snapshot(file):
    run(f"target tfile {file}")
    run("tfind 0")


def open_core(program, core, libraries, sysroot=None):
    run("set auto-solib-add off")
    if sysroot:
        run(f"set sysroot {sysroot}")
    run(f"file {quoted(program)}")
    run(f"core-file {core}")
    for pattern in libraries:
        run(f"sharedlibrary {pattern}")
    printers.register()
    return cores.list_threads()


OPERATIONS = {
    "loadModules": load_modules,
    "openSnapshot": open_snapshot,
    "openCore": open_core,
    "selectThread": cores.select_thread,
    "handledException": cores.handled_exception,
    "frames": frames.list_frames,
    "variables": variables.of_frames,
    "inspect": variables.inspect,
    "enumerators": variables.enumerators,
}


def serve():
    for setting in SETTINGS:
        run(f"set {setting}")
    with open(REQUESTS, encoding="utf-8") as requests, open(REPLIES, "w", encoding="utf-8") as replies:
        for line in requests:
            operation, arguments = json.loads(line)
            try:
                reply = {"result": OPERATIONS[operation](**arguments)}
            except Exception as error:
                reply = {"error": str(error)}
            print(json.dumps(reply), file=replies, flush=True)


serve()
