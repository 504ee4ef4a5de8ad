"""Runs inside gdb, and answers the requests of debug-adapter/src/values/gdb.ts, one line of JSON each."""

import json
import os
import sys

sys.dont_write_bytecode = True
sys.path.insert(0, os.path.dirname(__file__))

from landingpad import cores, frames, snapshots, variables  # noqa: E402
from landingpad.commands import run  # noqa: E402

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
    "backtrace past-main off",
    "print address on",
    "print symbol on",
    "print pretty off",
    "print null-stop on",
    "print repeats unlimited",
    "python print-stack none",
    "host-charset UTF-8",
    "target-charset UTF-8",
]

OPERATIONS = {
    "loadModules": snapshots.load_modules,
    "openSnapshot": snapshots.open_snapshot,
    "openCore": cores.open_core,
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
