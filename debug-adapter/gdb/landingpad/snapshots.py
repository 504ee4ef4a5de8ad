"""Makes a snapshot gdb's target."""

import collections
import contextlib

import gdb
import gdb.unwinder

from . import printers
from .commands import quoted, run

# In the order of `struct lp_snapshot`, which has only the first eight unless it is of a fault.
GENERAL = "rip rsp rbp rbx r12 r13 r14 r15 rax rcx rdx rsi rdi r8 r9 r10 r11".split()
REGISTER_SIZES = [(name, 8) for name in GENERAL] + [(f"xmm{number}", 16) for number in range(16)]

FrameId = collections.namedtuple("FrameId", "sp pc")


class SavedRegisters(gdb.unwinder.Unwinder):
    """
    The target begins with an empty frame, and this gives that frame's caller the registers of the snapshot. gdb then
    knows that the others were not saved, and calls a variable in one of them optimized out. It could not be told so of
    a target's own registers, which all need a value.
    """

    def __init__(self):
        super().__init__("landingpad")
        self.saved = b""

    def __call__(self, frame):
        if frame.read_register("rsp") != 0:
            return None
        unwound = frame.create_unwind_info(FrameId(frame.read_register("rsp"), frame.read_register("rip")))
        offset = 0
        for name, size in REGISTER_SIZES:
            if offset + size > len(self.saved):
                break
            value = gdb.Value(self.saved[offset:][:size], frame.read_register(name).type)
            # gdb takes a caller's address for a return address, and looks at the byte before it.
            unwound.add_saved_register(name, gdb.Value(int(value) + 1).cast(value.type) if name == "rip" else value)
            offset += size
        return unwound


saved_registers = SavedRegisters()


def load_modules(modules):
    run("set architecture i386:x86-64")
    run("set osabi GNU/Linux")
    # A snapshot leaves out code and constants, and these are the only bytes that may come from the files.
    run("set trust-readonly-sections on")
    for module in modules:
        run(f"add-symbol-file {quoted(module['file'])} -o {module['bias']:#x}")
    gdb.unwinder.register_unwinder(None, saved_registers)
    printers.register()


def open_snapshot(file, registers):
    saved_registers.saved = bytes.fromhex(registers)
    if gdb.convenience_variable("trace_frame") == 0:
        run("tfind none")
    # Until the frame is chosen, gdb reads the new file with the sizes of the one before, and may stumble.
    with contextlib.suppress(gdb.error):
        run(f"target tfile {file}")
    run("tfind 0")
