"""A value as a tree: its own text, and its members or elements. gdb and its pretty-printers give every leaf."""

import itertools
import re

import gdb

LONGEST_TEXT = 200
# gdb reads a whole array to print its start, and refuses a large one.
LARGEST_BUFFER = 4096
SHORTENED = "…"

MISSING_TEXTS = {"optimized-out": "<optimized out>", "not-recorded": "<not recorded>", "unreadable": "<unreadable>"}

REFERENCES = (gdb.TYPE_CODE_REF, gdb.TYPE_CODE_RVALUE_REF)
CLASSES = (gdb.TYPE_CODE_STRUCT, gdb.TYPE_CODE_UNION)

# gdb reports a failure inside a text, after whatever it could print. A string may hold the same words.
FAILURE = re.compile(r'^((?:"(?:[^"\\]|\\.)*"|[^"])*?)<(optimized out|unavailable|incomplete type|error\b.*)>')


def reason_in(message):
    if "optimized out" in message:
        return "optimized-out"
    is_absent = re.search("unavailable|not available|Cannot access memory|thread-local", message)
    return "not-recorded" if is_absent else "unreadable"


class Missing(Exception):
    """`start` is as much of the text as was had."""

    def __init__(self, message, start=""):
        super().__init__(message)
        self.start = start


def whole(text):
    failure = FAILURE.match(text)
    if failure:
        raise Missing(failure[2], failure[1])
    return text


def printed(value, **options):
    return whole(value.format_string(max_elements=LONGEST_TEXT, **options))


def is_character(type_):
    plain = type_.strip_typedefs().unqualified()
    return plain.code == gdb.TYPE_CODE_CHAR or plain.name in ("char", "signed char", "unsigned char", "wchar_t")


def is_text(element):
    """An array of `unsigned char` holds bytes, which do not end at a zero."""
    return is_character(element) and "signed" not in (element.strip_typedefs().unqualified().name or "")


def actual_object(value):
    """What a pointer or a reference leads to, as its most derived class where that can be told."""
    target = value.referenced_value()
    try:
        declared, actual = target.type.strip_typedefs(), target.dynamic_type.strip_typedefs()
        if declared.code == gdb.TYPE_CODE_STRUCT and actual.tag != declared.tag and actual.fields():
            return target.address.cast(actual.pointer()).dereference()
    except (gdb.error, AttributeError):
        pass
    return target


class Node:
    """`read` gives the value. It is called late, since it may fail."""

    def __init__(self, name, read):
        self.name = name
        self.type_name = None
        self.missing = None
        self.text = ""
        self.is_positional = False
        self.list_children = None
        self.read_target = None
        try:
            self.describe(read())
        # A pretty-printer that meets garbage may raise anything.
        except Exception as error:
            self.missing = reason_in(str(error))
            self.text = error.start if isinstance(error, Missing) and error.start.endswith('"') else ""
            self.list_children = None

    def describe(self, value):
        if not isinstance(value, gdb.Value):
            self.text = text_of(value)
            return
        self.type_name = str(value.type)
        if value.type.strip_typedefs().code in REFERENCES:
            value = actual_object(value)
        printer = gdb.default_visualizer(value)
        type_ = value.type.strip_typedefs()
        if printer:
            self.describe_printed(value, printer)
        elif type_.code in CLASSES:
            if not type_.fields():
                printed(value)
            elif type_.sizeof <= LONGEST_TEXT and value.is_optimized_out and all(m.missing for m in members_of(value)):
                raise Missing("optimized out")
            self.list_children = lambda: members_of(value)
        elif type_.code == gdb.TYPE_CODE_ARRAY and not is_text(type_.target()):
            low, high = type_.range()
            self.is_positional = True
            self.list_children = lambda: (Node(f"[{i}]", lambda i=i: value[i]) for i in range(low, high + 1))
        elif type_.code == gdb.TYPE_CODE_ARRAY and type_.sizeof > LARGEST_BUFFER and value.address is not None:
            self.describe_pointer(value[0].address, type_.target())
        elif type_.code == gdb.TYPE_CODE_PTR:
            self.describe_pointer(value, type_.target())
        else:
            self.text = printed(value)

    def describe_pointer(self, value, target):
        self.text = printed(value, address=not is_character(target), symbols=not is_character(target)) or "0x0"
        is_opaque = is_character(target) or target.strip_typedefs().code in (gdb.TYPE_CODE_VOID, gdb.TYPE_CODE_FUNC)
        if not is_opaque and self.text != "0x0":
            self.read_target = lambda: Node(f"*{self.name}", lambda: actual_object(value))
            self.list_children = lambda: contents_of(self.read_target())

    def describe_printed(self, value, printer):
        hint = printer.display_hint() if hasattr(printer, "display_hint") else None
        head = printer.to_string() if hasattr(printer, "to_string") else None
        if hint == "string" or not hasattr(printer, "children"):
            # gdb does not ask a printer about a class that is only declared, so a finished text is taken as it is.
            self.text = whole(head) if isinstance(head, str) and hint != "string" else printed(value)
            return
        self.text = "" if head is None else Node("", lambda: head).summary(LONGEST_TEXT)
        self.is_positional = hint == "array"
        self.list_children = lambda: entries_of(printer) if hint == "map" else children_of(printer)

    def children(self):
        """If the list breaks off, its last node says why."""
        try:
            yield from self.list_children() if self.list_children else ()
        except Exception as error:
            yield Node(SHORTENED, lambda cause=error: fail(cause))

    def summary(self, room):
        """One line, which stops at the first member that begins past `room` characters."""
        if self.missing:
            return self.text + MISSING_TEXTS[self.missing]
        if not self.list_children or self.read_target:
            return self.text
        parts = []
        room -= len(self.text)
        for child in self.children():
            if room <= 0:
                parts.append(SHORTENED)
                break
            label = "" if self.is_positional or child.name == SHORTENED else f"{child.name} = "
            parts.append(label + child.summary(room - len(label) - len("{}")))
            room -= len(parts[-1]) + len(", ")
            # The elements after one that is missing are missing too.
            if child.missing and self.is_positional:
                room = 0
        members = "{" + ", ".join(parts) + "}"
        return members if not self.text else f"{self.text} = {members}" if parts else self.text

    def line(self):
        """Its summary. That of a pointer to a class goes on to the object, which the pointers inside it do not."""
        target = self.read_target and not self.missing and self.read_target()
        is_object = target and not target.missing and not target.read_target
        return f"{self.text} → {target.summary(LONGEST_TEXT)}" if is_object else self.summary(LONGEST_TEXT)


def fail(error):
    raise error


def text_of(result):
    """A pretty-printer may give a string, a number, or a string that is yet to be read."""
    if type(result).__name__ != "LazyString":
        return str(result).lower() if isinstance(result, bool) else str(result)
    start = result.value()
    length = min(result.length, LONGEST_TEXT)
    return '"' + start.string(errors="backslashreplace", length=length) + '"'


def members_of(value):
    """The members of a base count as the class's own, unless the base has a pretty-printer."""
    for field in value.type.strip_typedefs().fields():
        is_static = not hasattr(field, "bitpos")
        if is_static or field.artificial:
            continue
        if field.is_base_class or not field.name:
            yield from members_of_part(value, field)
        else:
            yield Node(field.name, lambda field=field: value[field])


def members_of_part(value, field):
    # The library's own exception classes hold only the message, which is shown anyway.
    if re.fullmatch(r"std::(\w+::)?(exception|(runtime|logic)_error)", field.name or ""):
        return
    if field.type.strip_typedefs().code not in CLASSES:
        return
    if gdb.default_visualizer(value[field]):
        yield Node(f"<{field.name}>", lambda: value[field])
    else:
        yield from members_of(value[field])


def contents_of(target):
    """A pointer to a class opens straight to the members."""
    is_plain_class = target.list_children and not target.text
    return target.children() if is_plain_class else iter([target])


def children_of(printer):
    return (Node(name, lambda child=child: child) for name, child in printer.children())


def entries_of(printer):
    """A map's printer gives keys and values in turn."""
    items = (item for _, item in printer.children())
    for key, item in itertools.zip_longest(items, items):
        yield Node(f"[{Node('', lambda: key).summary(LONGEST_TEXT)}]", lambda item=item: item)
