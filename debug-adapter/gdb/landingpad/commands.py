"""Runs gdb's commands, for what its Python interface lacks."""

import gdb


def run(command):
    if "\n" in command:
        raise gdb.error("gdb cannot open a file whose name holds a line break.")
    return gdb.execute(command, to_string=True)


def quoted(path):
    """As an argument of a command that splits its arguments as a shell does."""
    return '"' + path.replace("\\", "\\\\").replace('"', '\\"') + '"'
