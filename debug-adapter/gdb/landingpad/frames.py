"""The frames of the selected thread, and the variables that each has."""

import gdb

# The helpers of a range `for`, and the function's own name.
COMPILERS_OWN = ("__for_", "__range", "__begin", "__end", "__func__", "__FUNCTION__", "__PRETTY_FUNCTION__")
# In lines.
LONGEST_DECLARATION = 8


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


def blocks_of(frame):
    """Innermost first. A frame with no debug information has none."""
    try:
        block = frame.block()
    except RuntimeError:
        return
    while block is not None:
        yield block
        block = None if block.function else block.superblock


def symbols_of(frame):
    """Its arguments, and then the locals that are in scope, outermost first."""
    line = frame.find_sal()
    symbols, inner_names = [], set()
    for block in blocks_of(frame):
        own = [each for each in block if is_visible(each, line) and each.name not in inner_names]
        symbols = own + symbols
        inner_names.update(each.name for each in own)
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


def may_be_unset(symbol, frame):
    """Whether a local's declaration may still be under way, and be waiting for the result of this very call."""
    place = frame.find_sal()
    if symbol.is_argument or not symbol.needs_frame or not is_in_file(symbol, place):
        return False
    lines = range(symbol.line, place.line)
    if len(lines) > LONGEST_DECLARATION:
        return False
    # A declaration that is wrapped has no code on its earlier lines, or only the store that follows the call.
    table, start = place.symtab.linetable(), start_of_function(frame)
    addresses = [entry.pc for line in lines for entry in table.line(line) or ()]
    is_cold_part = frame.pc() < start
    return not any(is_cold_part or start <= address < frame.pc() for address in addresses)


def start_of_function(frame):
    while frame.type() == gdb.INLINE_FRAME:
        frame = frame.older()
    return int(frame.function().value().address)


def undeclared_names(frame):
    """The locals that gdb takes to be in scope, although their declarations are still to come."""
    place = frame.find_sal()
    variables = (each for block in blocks_of(frame) for each in block if each.is_variable)
    return {each.name for each in variables if is_in_file(each, place) and each.line > place.line > 0}
