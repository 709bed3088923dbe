"""Reads `.env` files."""

import re

from codegenie.sdk.located import Located

_ENTRY = re.compile(
    r"""^[ \t]*+(?:export[ \t]++)?(?P<name>[A-Za-z_][\w.-]*+)[ \t]*+
    (?: [=:][ \t]*+ (?: "(?P<double>(?:[^"\\]|\\.)*+)" | '(?P<single>[^']*+)' | (?P<plain>[^\n]*+) ) | $ )""",
    re.VERBOSE | re.MULTILINE | re.DOTALL,
)


def parse_dotenv(text: str, path: str) -> dict[str, Located]:
    """A name without a value has the empty one."""
    values, line, position = {}, 1, 0
    for entry in _ENTRY.finditer(text):
        line, position = line + text.count("\n", position, entry.start()), entry.start()
        unescaped = re.sub(r'\\(["\\n])', lambda found: found[1].replace("n", "\n"), entry["double"] or "")
        plain = re.split(r"(?:^|\s)#", entry["plain"] or "", maxsplit=1)[0].strip()
        values[entry["name"]] = Located(unescaped or entry["single"] or plain, path, line)
    return values
