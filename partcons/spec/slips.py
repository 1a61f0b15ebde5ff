"""Slips of typing that YAML would read as something else, or explain badly.

Each function gives the line (from 0) and what to tell the user.
"""

import re
from itertools import pairwise, product

from ruamel.yaml.error import MarkedYAMLError
from ruamel.yaml.nodes import CollectionNode, MappingNode, Node, ScalarNode

from partcons.component import simplified
from partcons.errors import Location
from partcons.formula import PLAIN_NUMBERS

Slip = tuple[int, str]

_WHOLE = {"n", "maxn", "replications"}
_BLANKS = {
    "\t": "The line holds a tab. Replace tabs with spaces.",
    "\xa0": "The line holds a non-breaking space. Replace it with a plain one.",
}


def _bare(node: Node) -> str:
    """The text of an unquoted scalar; empty for anything else."""
    return node.value if isinstance(node, ScalarNode) and not node.style else ""


def find_slip(node: Node, location: Location) -> Slip | None:
    """A slip in the way that one node, which is valid YAML, was typed."""
    return _space_slip(node) or _comma_slip(node, location) or _point_slip(node, location)


def _space_slip(node: Node) -> Slip | None:
    """A non-breaking space, pasted from a page, where YAML needs a plain one."""
    keys = [key for key, _ in node.value] if isinstance(node, MappingNode) else []
    for word in [node, *keys]:
        if re.search("^\xa0|^-\xa0|^\\w+:\xa0", _bare(word)):
            return word.start_mark.line, _BLANKS["\xa0"]
    return None


def _comma_slip(node: Node, location: Location) -> Slip | None:
    """A comma between [ ] or { } that splits what was meant as one value."""
    if not (isinstance(node, CollectionNode) and node.flow_style):
        return None
    is_mapping = isinstance(node, MappingNode)
    items = [part for pair in node.value for part in pair] if is_mapping else node.value
    closed = any(text.count(")") > text.count("(") for text in map(_bare, items))
    for left, right in pairwise(items):
        if _bare(left).count("(") > _bare(left).count(")") and closed:
            return left.start_mark.line, (
                f"a comma splits '{left.value}, {_bare(right)}' in two. "
                'Put a formula that holds a comma in quotes, as in "max(2, sqrt(n))".'
            )
    return _stray_key(node) if is_mapping else _split_number(items, location)


def _stray_key(node: Node) -> Slip | None:
    before = ""
    for key, value in node.value:
        if _bare(key) and isinstance(value, ScalarNode) and not (value.value or value.style):
            if ":" in key.value:
                message = f"'{key.value}' is one word. Put a space after the colon."
            elif before[-1:].isdigit() and key.value[0].isdigit():
                message = f"a comma splits the number '{before},{key.value}'. {PLAIN_NUMBERS}."
            else:
                message = (
                    f"'{key.value}' has no value. Write key: value, "
                    "and put text that holds a comma in quotes."
                )
            return key.start_mark.line, message
        before = _bare(value)
    return None


def _split_number(items: list[Node], location: Location) -> Slip | None:
    """[1,000], [2,500, 5,000] and n: [2,500] are slips, but [100,200,500] is a list."""
    tight = [(a, b) for a, b in pairwise(items) if b.start_mark.index == a.end_mark.index + 1]
    suspects = [r".*\d,0\d+"]
    if len(tight) < len(items) - 1:  # the other commas have spaces
        suspects += [r"-?\d{1,3},\d{3}", r"-?0,\d+"]
    if location == ("n",):
        suspects += [r"\d,\d{3}"]
    for left, right in tight:
        text = f"{_bare(left)},{_bare(right)}"
        if re.fullmatch("|".join(suspects), text):
            return left.start_mark.line, (
                f"the comma in '{text}' makes two numbers of it. {PLAIN_NUMBERS}; "
                "if two are meant, put a space after the comma."
            )
    return None


def _point_slip(node: Node, location: Location) -> Slip | None:
    """A size typed as 10.000, which is ten to YAML and ten thousand in much of the world."""
    whole = any(simplified(str(key)) in _WHOLE for key in location[:1] + location[-1:])
    if whole and re.fullmatch(r"[1-9]\d{0,2}(\.\d{3})+", _bare(node)):
        message = f"the point in '{node.value}' is ambiguous. Write the digits alone, as in 10000."
        return node.start_mark.line, message
    return None


def syntax_fix(error: MarkedYAMLError) -> Slip:
    """The likeliest remedy for text that is not YAML."""
    mark = error.problem_mark or error.context_mark
    problem = f"{error.context} {error.problem}"
    # An unfinished construct is noticed only later, but the slip is where it began.
    unfinished = re.search("simple key|quoted scalar|flow (sequence|mapping)", problem)
    line = (error.context_mark if unfinished and error.context_mark else mark).line
    lines = (mark.buffer or "").splitlines()
    for suspect, (blank, fix) in product((mark.line, line, mark.line - 1), _BLANKS.items()):
        if blank in "".join(lines[suspect : suspect + 1]):
            return suspect, fix
    fixes = {
        "single document": "Keep one spec in a file, and remove the ---.",
        "simple key": "Write key: value, with a space after the colon.",
        "quoted scalar": "Close the quotes; use single quotes round a backslash.",
        "flow": "Close every [ and {, put commas between items, and quote text with : [ or {.",
        "alias": "Define the anchor first, or put text that starts with * in quotes.",
        "mapping values": "Line up the keys, one to a line, and quote text that holds a colon.",
    }
    default = "Check the indentation, and put text that starts with a symbol in quotes."
    return line, next((fix for sign, fix in fixes.items() if sign in problem), default)
