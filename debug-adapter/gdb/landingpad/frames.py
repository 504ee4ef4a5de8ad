"""The frames of the selected thread, and the variables that each has."""

import gdb

# The helpers of a range `for`, and the function's own name.
COMPILERS_OWN = ("__for_", "__range", "__begin", "__end", "__func__", "__FUNCTION__", "__PRETTY_FUNCTION__")


def each_frame():
    """Innermost first. gdb also invents frames for tail calls, which were never on the stack."""
    frame = gdb.newest_frame()
    while frame is not None:
        if frame.type() != gdb.TAILCALL_FRAME:
            yield frame
        try:
            frame = frame.older()
        except gdb.error:
            return


def list_frames(most):
    listed = []
    is_interrupted = True
    for frame in each_frame():
        if len(listed) == most:
            break
        place = frame.find_sal()
        is_inlined = frame.type() == gdb.INLINE_FRAME
        listed.append(
            {
                # A return address may lie on the next line, or in the next function.
                "address": frame.pc() - (not is_interrupted),
                "function": "<signal handler called>" if frame.type() == gdb.SIGTRAMP_FRAME else name_of(frame),
                "file": place.symtab.fullname() if place.symtab and place.line else None,
                "line": place.line or None,
                "inlined": is_inlined,
            }
        )
        if not is_inlined:
            is_interrupted = frame.type() == gdb.SIGTRAMP_FRAME
    return listed


def name_of(frame):
    """With its parameters, as a symbolizer gives it. `main` is not mangled, and so has none there."""
    function = frame.function()
    return function.print_name if function and frame.name() != "main" else frame.name()


def frames_at(levels):
    """The frames at these places in what `list_frames` gave."""
    wanted, found = set(levels), {}
    for level, frame in enumerate(each_frame()):
        if level in wanted:
            found[level] = frame
        if len(found) == len(wanted):
            break
    return [found[level] for level in levels]


def symbols_of(frame):
    """Its arguments, and then the locals that are in scope, outermost first."""
    try:
        block = frame.block()
    except RuntimeError:
        return []
    line = frame.find_sal()
    symbols, inner_names = [], set()
    while block is not None:
        own = [each for each in block if is_visible(each, line) and each.name not in inner_names]
        symbols = own + symbols
        inner_names.update(each.name for each in own)
        block = None if block.function else block.superblock
    return sorted(symbols, key=lambda symbol: not symbol.is_argument)


def is_visible(symbol, place):
    if symbol.is_argument:
        return True
    is_constant = symbol.addr_class in (gdb.SYMBOL_LOC_CONST, gdb.SYMBOL_LOC_CONST_BYTES)
    if not (symbol.is_variable or is_constant) or symbol.name.startswith(COMPILERS_OWN):
        return False
    # A block's variables are all in its debug information from its start, and hold garbage until their declarations.
    return not (is_in_file(symbol, place) and symbol.line > place.line > 0)


def is_in_file(symbol, place):
    return bool(place.symtab and symbol.symtab and symbol.symtab.filename == place.symtab.filename)


def is_declared_here(symbol, frame):
    """Such a local may be waiting for the result of the very call that is under way."""
    place = frame.find_sal()
    return not symbol.is_argument and symbol.needs_frame and is_in_file(symbol, place) and symbol.line == place.line
