"""The names that well-known reflective calls take as strings, as in `patch("a.b")`. Each is a use of that name.

The name is kept in the record, so a call that might be given a secret does not belong here.
"""

import re
from functools import cache
from typing import TYPE_CHECKING, Any

import re2  # type: ignore[import-untyped]

from codegenie.languages.records import UNKNOWN
from codegenie.sdk.redaction import redact
from codegenie.syntax.languages import family_of

if TYPE_CHECKING:
    from codegenie.languages.extraction.reading import Reading

_NEXT = r"""\s*(?:[^,()"'\n]|\([^()\n]*\))+,\s*"""  # Passes over one argument.
_NAME = r"""["']([A-Za-z_][\w.:\\]*)["']"""
_PHP_CALLS_FIRST = "array_map|call_user_func(?:_array)?|function_exists|is_callable|register_shutdown_function"
_PHP_CALLS_SECOND = "array_(?:filter|reduce|walk)|u[ak]?sort|preg_replace_callback"
_PYTHON_TYPE = r"\b(?:cast|ForwardRef|relationship)\(\s*|\bbound=|\bTypeAlias = "
# What stands before such a string.
_BEFORE = {
    "python": rf"{_PYTHON_TYPE}|(?:patch|setattr|delattr|attrgetter|methodcaller)\(\s*|(?:patch\.object|\.setattr|\.delattr|\.spy)\({_NEXT}",
    "ecmascript": rf"(?:spyOn|\.spy|\.stub|\.replaceProperty|mock\.method|Reflect\.get)\({_NEXT}",
    "ruby": r"\b(?:public_send|__send__|instance_method|respond_to\?)[( ]\s*",  # A socket has `send` too.
    "go": r"\.(?:Method|Field)ByName\(\s*",
    "jvm": r"(?:\.get(?:Declared)?(?:Method|Field)|@MethodSource|@FieldSource)\(\s*|\b(?:fallback|init|destroy)Method\s*=\s*",
    "dotnet": r"(?:\.Get(?:Method|Property|Field)|\b(?:MemberData|TestCaseSource|DynamicData))\(\s*",
    "rust": r"[(,]\s*(?:default|(?:de)?serialize_with|with|skip_serializing_if|getter|(?:try_)?from|into|remote)\s*=\s*",
    "php": rf"""(?:\[|\barray\()\s*(?:\$this|[\w\\]+::class|__CLASS__),\s*|\b(?:{_PHP_CALLS_FIRST}|set_\w+_handler)\(\s*(?:\[{_NEXT})?"""
    rf"""|\b(?:(?:{_PHP_CALLS_SECOND})\({_NEXT}|add_(?:action|filter)\([^,\n]+,\s*)(?:\[{_NEXT})?""",
}
_PHP_RECEIVER = re.compile(rb"\[|\$this|::class|__CLASS__")
_ATTRIBUTE_BYTES = 500
_LAST_NAME = re.compile(rb"\w+$")


@cache
def _pattern(family: str) -> Any:
    return re2.compile(f"(?:{_BEFORE[family]}){_NAME}".encode())


def _is_in_serde(code: bytes, offset: int) -> bool:
    """Another attribute's `default` may be a password."""
    return code[max(0, offset - _ATTRIBUTE_BYTES) : offset].rpartition(b"(")[0].endswith(b"serde")


def read(reading: "Reading") -> None:
    family = family_of(reading.path)
    for found in _pattern(family).finditer(reading.code) if family in _BEFORE else ():
        (start, end), text = found.span(1), found[1].decode()
        node, last = reading.root.descendant_for_byte_range(start, end), _LAST_NAME.search(found[1])
        # In a comment or a longer string, the node starts before the quote.
        if not (node and last) or node.start_byte < start - 1 or redact(text) != text:
            continue
        if family == "rust" and not _is_in_serde(reading.code, start):
            continue
        line, column = reading.place(node)
        column += start - node.start_byte
        if family == "rust" or (family == "python" and re.match(_PYTHON_TYPE.encode(), found[0])):  # In scope here.
            reading.use_words(found[1], start, line, column)
            reading.quoted_paths.append((start, text))
            continue
        name = last[0].decode()
        is_function = family == "php" and name == text and not _PHP_RECEIVER.search(found[0])
        meant = reading.expressions.free(name, start) if is_function else reading.expressions.member(UNKNOWN, name)
        reading.use_at(start, line, column + last.start(), meant, 0)
