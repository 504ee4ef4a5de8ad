"""Pretty-printers for the e32 runtime, and for the standard library where the system's own would be missing."""

import glob
import os
import re
import sys

import gdb

from .nodes import LONGEST_TEXT

ESCAPES = {'"': '\\"', "\\": "\\\\", "\n": "\\n", "\r": "\\r", "\t": "\\t"}


def pointer_to(type_, address):
    return gdb.Value(int(address)).cast(type_.pointer())


def word_at(address):
    return int(pointer_to(gdb.lookup_type("unsigned long"), address).dereference())


def quoted_text(address, length, unit, encoding):
    size = min(length, LONGEST_TEXT) * unit
    memory = gdb.selected_inferior().read_memory(address, size) if size else b""
    text = bytes(memory).decode(encoding, "backslashreplace")
    shown = "".join(ESCAPES.get(each) or (each if each.isprintable() else f"\\{ord(each):03o}") for each in text)
    return f'"{shown}"' + ("..." if length > LONGEST_TEXT else "")


class Descriptor:
    """The layouts are those of `e32::Layout`, in debug-adapter/native/e32/include/e32/descriptors.h."""

    BUF_C, PTR_C, PTR, BUF, PTR_TO_BUF_C = range(5)
    AFTER_LENGTH, AFTER_MAXIMUM = 4, 8

    def __init__(self, value, unit):
        self.value, self.unit = value, unit

    def to_string(self):
        start = int(self.value.address)
        header = int(pointer_to(gdb.lookup_type("unsigned int"), start).dereference())
        layout, length = header >> 28, header & 0xFFFFFFF
        if layout > self.PTR_TO_BUF_C:
            return "<error: no descriptor>"
        text = start + (self.AFTER_LENGTH if layout == self.BUF_C else self.AFTER_MAXIMUM)
        if layout in (self.PTR_C, self.PTR, self.PTR_TO_BUF_C) and length:
            text = word_at(text) + (self.AFTER_LENGTH if layout == self.PTR_TO_BUF_C else 0)
        return quoted_text(text, length, self.unit, "utf-16-le" if self.unit == 2 else "utf-8")


class DescriptorPointer:
    """An `HBufC*` is the usual way to hold a text, so it shows the text and not only the address."""

    def __init__(self, value, unit):
        self.value, self.unit = value, unit

    def to_string(self):
        return Descriptor(self.value.dereference(), self.unit).to_string() if int(self.value) else "0x0"


class Array:
    def __init__(self, value, name, element):
        self.value, self.name, self.element = value, name, element

    def to_string(self):
        return f"{self.name} of length {int(self.value['iCount'])}"

    def children(self):
        entries = self.value["iEntries"].cast(self.element.pointer())
        return ((f"[{index}]", entries[index]) for index in range(int(self.value["iCount"])))

    def display_hint(self):
        return "array"


class OpaqueString:
    """Clang describes only a part of libstdc++'s `std::string`, but its layout is fixed by the ABI."""

    def __init__(self, value):
        self.start = int(value.address)

    def to_string(self):
        return quoted_text(word_at(self.start), word_at(self.start + 8), 1, "utf-8")


class LibcxxString:
    """libc++'s own printers are seldom installed. The lowest bit says whether the text is on the heap."""

    def __init__(self, value):
        self.start = int(value.address)

    def to_string(self):
        if word_at(self.start) & 1:
            return quoted_text(word_at(self.start + 16), word_at(self.start + 8), 1, "utf-8")
        return quoted_text(self.start + 1, (word_at(self.start) & 0xFF) >> 1, 1, "utf-8")


def lineage_of(type_):
    plain = type_.strip_typedefs()
    if plain.code == gdb.TYPE_CODE_STRUCT:
        yield plain
        for field in plain.fields():
            if field.is_base_class:
                yield from lineage_of(field.type)


def unit_of_descriptor(type_):
    names = {each.tag for each in lineage_of(type_)}
    return 1 if "TDesC8" in names else 2 if "TDesC16" in names else None


def look_up(value):
    type_ = value.type.strip_typedefs()
    if type_.code == gdb.TYPE_CODE_PTR:
        unit = unit_of_descriptor(type_.target())
        return unit and DescriptorPointer(value, unit)
    if type_.code != gdb.TYPE_CODE_STRUCT or value.address is None:
        return None
    if (type_.tag or "").startswith("std::__1::basic_string<char,"):
        return LibcxxString(value)
    unit = unit_of_descriptor(type_)
    if unit:
        return Descriptor(value, unit)
    array = re.match(r"(RArray|RPointerArray)<", type_.tag or "")
    if array and any(each.tag == "e32::RawArray" for each in lineage_of(type_)):
        element = type_.template_argument(0)
        return Array(value, array[1], element.pointer() if array[1] == "RPointerArray" else element)
    return None


def look_up_opaque_string(value):
    type_ = value.type.strip_typedefs()
    is_string = type_.code == gdb.TYPE_CODE_STRUCT and (type_.tag or "").startswith("std::__cxx11::basic_string<char,")
    is_described = is_string and any(field.name == "_M_dataplus" and field.type.fields() for field in type_.fields())
    return OpaqueString(value) if is_string and not is_described and value.address is not None else None


def has_standard_printers(owner):
    return any(getattr(printer, "name", None) == "libstdc++-v6" for printer in owner.pretty_printers)


def register_standard_printers():
    """gdb loads them with the system's libstdc++, which a static program or another toolchain does not use."""
    folders = glob.glob("/usr/share/gcc*/python/libstdcxx")
    if not folders or any(map(has_standard_printers, [gdb, gdb.current_progspace(), *gdb.objfiles()])):
        return
    sys.path.append(os.path.dirname(max(folders)))
    from libstdcxx.v6 import register_libstdcxx_printers

    register_libstdcxx_printers(None)


def register():
    """Call it once the modules are loaded. The user's own printers come before those of `look_up`."""
    register_standard_printers()
    gdb.pretty_printers.append(look_up)
    for owner in gdb.objfiles()[:1]:
        owner.pretty_printers.insert(0, look_up_opaque_string)
