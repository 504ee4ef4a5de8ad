"""Stops a program at its throw, writes what gdb's own commands print of each variable, and lets it end."""

import json
import os
import re
import shlex

import gdb

for setting in ["elements unlimited", "repeats unlimited", "null-stop on", "max-depth unlimited"]:
    gdb.execute(f"set print {setting}")
gdb.execute("set max-value-size unlimited")
gdb.execute(f"set exec-wrapper env {shlex.join(json.loads(os.environ['SETTINGS']))}")
gdb.execute("catch throw")
gdb.execute("run")


def output(expression):
    try:
        return gdb.execute(f"output {expression}", to_string=True)
    except gdb.error as error:
        return f"<error: {error}>"


frames = {}
frame = gdb.newest_frame()
while frame:
    if re.fullmatch(r"step\d+", frame.name() or ""):
        frame.select()
        listed = gdb.execute("info args", to_string=True) + gdb.execute("info locals", to_string=True)
        # An inlined function lists its variables a second time, with no values.
        printed = dict(reversed(re.findall(r"^(\w+) = (.*)$", listed, re.M)))
        pointers = [name for name, text in printed.items() if text.startswith("0x")]
        printed.update({f"*{name}": output(f"*{name}") for name in pointers})
        frames[frame.name()] = printed
    frame = frame.older()
with open(os.environ["PRINTED"], "w") as file:
    json.dump(frames, file)
gdb.execute("delete")
gdb.execute("continue")
