"""Variables as the JSON of `Variable` in debug-adapter/src/trace/values.ts."""

import collections
import itertools
import re

import gdb

from .frames import frames_at, may_be_unset, symbols_of, undeclared_names
from .nodes import SHORTENED, Node

MOST_CHILDREN = 200
# As `deepestMember`, in debug-adapter/src/trace/values.ts.
DEEPEST_MEMBER = 12

# By words of gdb's own, which speak of its insides.
REFUSALS = {
    "thread-local": "Thread-local variables are not recorded.",
    "read-only": "An expression cannot change anything.",
    "may-call-functions": "An expression cannot call the program's functions or operators.",
}


def to_json(node):
    described = {"name": node.name, "type": node.type_name, "missing": None if node.text else node.missing}
    if not described["missing"]:
        described["value"] = node.line()
    if node.list_children and next(node.children(), None):
        described["expandable"] = True
    return {key: item for key, item in described.items() if item is not None}


def expand(roots, budget):
    """Adds the children of these pairs of a node and its JSON, breadth first, until `budget` of them are made."""
    waiting = collections.deque((node, described, 0) for node, described in roots)
    while waiting and budget > 0:
        node, described, depth = waiting.popleft()
        if not described.get("expandable") or depth == DEEPEST_MEMBER:
            continue
        nodes = list(itertools.islice(node.children(), MOST_CHILDREN + 1))
        children = [(child, to_json(child)) for child in nodes[:MOST_CHILDREN]]
        more = [{"name": SHORTENED, "value": f"only the first {MOST_CHILDREN} are listed"}]
        described["children"] = [child for _, child in children] + more[: len(nodes) - len(children)]
        waiting.extend((child, its_json, depth + 1) for child, its_json in children)
        budget -= len(children)


def node_of(symbol, frame):
    return Node(symbol.name, lambda: symbol.value(frame))


def of_frames(levels, budgets):
    """For each frame its variables, and as many of their members as its budget allows."""
    listed = []
    for frame, budget in zip(frames_at(levels), budgets):
        frame.select()
        roots = []
        for symbol in symbols_of(frame):
            node = node_of(symbol, frame)
            flags = {"argument": symbol.is_argument, "maybeUnset": may_be_unset(symbol, frame)}
            roots.append((node, {"type": str(symbol.type), **to_json(node), **flags}))
        expand(roots, budget)
        listed.append([described for _, described in roots])
    return listed


def type_named(name):
    try:
        return gdb.lookup_type(name)
    except gdb.error:
        return gdb.parse_and_eval(f"({name} *) 0").type.target()


def evaluate(expression, frame):
    names = re.findall(r"(?<![\w.>:])[A-Za-z_]\w*", re.sub(r'"[^"]*"', "", expression))
    for name in undeclared_names(frame).intersection(names):
        raise gdb.error(f"The local {name} is declared further down. For a global, write ::{name}.")
    try:
        value = gdb.parse_and_eval(expression)
    except gdb.error as error:
        raise gdb.error(next((words for sign, words in REFUSALS.items() if sign in str(error)), str(error))) from error
    return Node(expression, lambda: value)


def root_of(frame, variable=None, expression=None, thrown=None):
    if variable is not None:
        return node_of(symbols_of(frame)[variable], frame)
    if thrown:
        value = gdb.Value(thrown["address"]).cast(type_named(thrown["type"]).pointer()).dereference()
        return Node("value", lambda: value)
    return evaluate(expression, frame)


def inspect(level, root, path, budget):
    """One variable, expression or thrown object, or the member of it that a list of places leads to."""
    [frame] = frames_at([level])
    frame.select()
    node = root_of(frame, **root)
    for place in path:
        node = next(itertools.islice(node.children(), place, None))
    described = to_json(node)
    expand([(node, described)], budget)
    return described


def enumerators(name):
    """Each value as a string, since JSON cannot hold every 64-bit number."""
    return [[str(field.enumval), field.name] for field in type_named(name).strip_typedefs().fields()]
