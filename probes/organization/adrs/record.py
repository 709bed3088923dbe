"""Reads one decision record, in Nygard's style, MADR's, or the mixtures that people write.

The id is the number in the file's name, its folder's or its title. A record without one needs a status, and goes by its
file's name. The status is the first word in the frontmatter, under a Status heading, after `Status:` or in a table, past
struck-out text, unticked boxes and a lead-in such as "This decision is".
"""

import re
from collections.abc import Iterator

from codegenie import sdk
from codegenie.syntax import markup

_HEAD_LINES = 40
_NUMBER_IN_NAME = re.compile(r"(?i)(?:[a-z]{2,8}[-_ ]?)??(\d{4}-\d\d-\d\d|\d{1,14})(?:[-_. ]|$)")
_NUMBER_IN_TITLE = re.compile(
    r"(?i)\[?(?:adr[-_ #:]*(\d{1,14})\]?[\s.:)–—-]*|(\d{1,14})(?:[.:)]\s+|\s+[–—-]\s+|(?<=\d{3})\s+))"
)
_REFERENCE = re.compile(r"(?i)\[([^\[\]]*)\]\(([^()]*)\)|\badr[-_ #]*(\d{1,14})|^\W*(\d{1,14})\b(?!-\d)")
_RELATION = re.compile(r"(?i)(?:^|[.;,(—–] ?|status\W+)\W*(super[sc]eded[ _-]by|super[sc]edes)\b(.*)")
_STRUCK_OUT = re.compile(r"~~.*?~~|<(?:s|del)>.*?</(?:s|del)>|<!--.*?-->|:\w+:|!\[|\{[^{}]*\}")
_BADGE = re.compile(r"(?i)!\[[^\[\]]*\]\([^()]*?\bstatus-([a-z]+)[^()]*\)")
_MONTH = r"(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*\.?"
_LEADING_DATE = re.compile(
    rf"(?i)^\W*(?:on |as of |since )?(?:\d{{4}}-\d\d-\d\d|(?:\d\d? )?{_MONTH} (?:\d\d?,? )?\d{{4}})"
)
# A box that is not ticked, a line about something else, a link's target, and the words that lead up to a status.
_NO_STATUS = re.compile(
    r"(?i)^\W*\[ \].*|^\W*(?:date|deciders?|authors?|(?:last )?updated)[*_ ]*:.*|\]\([^()]*\)|^\W*status\b"
    r"|^\W*(?:this|the) (?:\w+ ){0,3}?(?:is|was|has been)(?: now| currently)?\b"
    r"|^\W*(?:amends|supersedes|relates to|related to|see)\b[ :]*\[[^\[\]]*\]\([^()]*\)"
)


def _identifier(number: str) -> str:
    return f"ADR-{int(number.replace('-', '')):04}"


def id_in_path(path: str) -> str | None:
    """A record that has a folder to itself is numbered there."""
    *folders, name = path.split("/")
    stem = name.rpartition(".")[0]
    found = _NUMBER_IN_NAME.match(folders[-1] if folders and stem.lower() in ("readme", "index") else stem)
    return (
        _identifier(found[1])
        if found and (not found[0][0].isalpha() or found[0].lower().startswith(("ad", "dr", "dec")))
        else None
    )


def _references(text: str) -> Iterator[str]:
    for label, target, *numbers in _REFERENCE.findall(text):
        titled = _NUMBER_IN_TITLE.match(label)
        number = "".join(titled.groups("") if titled else numbers)
        if found := id_in_path(target.partition("#")[0]) or (number and _identifier(number)):
            yield found


class Record:
    def __init__(self, path: str, lines: list[str], frontmatter: sdk.Node) -> None:
        self._frontmatter = {key.lower().replace("_", "-"): value for key, value in frontmatter.items()}
        self._headings = markup.headings(path, lines)
        self._lines = [
            line[:1000].replace("\xa0", " ")
            for line in (markup.prose_lines(lines) if markup.is_markdown(path) else lines)
        ]
        self._head = self._lines[: markup.frontmatter_end(lines) + _HEAD_LINES]
        title = markup.plain(frontmatter["title"].text or "") or next(
            (h.text for h in self._headings[:1] if h.text.lower() not in ("status", "context")), ""
        )
        numbered = _NUMBER_IN_TITLE.match(title)
        self.title = title[numbered.end() :] if numbered else re.sub(r"(?i)^adr\s*[:–—-]\s*", "", title)
        self.id = id_in_path(path) or (_identifier("".join(numbered.groups(""))) if numbered else None)

    def _section(self, name: str) -> list[str]:
        for heading, following in zip(self._headings, [*self._headings[1:], None], strict=False):
            if found := re.fullmatch(rf"(?i)[\W\d]*(?:(?:current|decision|adr) )?{name}(?:\s*:(.*))?", heading.text):
                return [found[1] or "", *self._lines[heading.end : following.start if following else None]]
        return []

    def _labelled(self, name: str) -> Iterator[str]:
        """The value after `Name:`, beside a table's cell, or under it."""
        for index, line in enumerate(self._head):
            cells = [cell.strip(" *_:").lower() for cell in line.strip().strip("|").split("|")]
            if len(cells) > 1 and name in cells:
                is_header = bool(re.fullmatch(r"[-|: ]+", "".join(self._head[index + 1 : index + 2])))
                below = "".join(self._head[index + 2 : index + 3]).strip().strip("|").split("|")
                is_header &= len(cells) > 2 or cells[-1] in ("date", "status", "author", "authors", "deciders")
                yield from below[cells.index(name) :][:1] if is_header else cells[cells.index(name) + 1 :][:1]
            elif found := re.search(
                rf"(?i)(?:^|[|·•])[\s>*_:+-]*+{name}[*_ ]*+(?::|(?<= )[–—-] |(?<=\*\*)$)(.*)", line
            ):
                yield from (found[1], *self._head[index + 1 : index + 3])

    def _field(self, name: str) -> list[str]:
        section, labelled = self._section(name), list(self._labelled(name))
        is_table = "".join(section).lstrip().startswith("|")  # Its header tells which cell is meant.
        own = [*labelled, *section] if is_table else [*section, *labelled]
        return [*self._frontmatter.get(name, sdk.Node(None)).texts(), *own]

    @property
    def status(self) -> str | None:
        for line in self._field("status"):
            words = _NO_STATUS.sub("", _LEADING_DATE.sub("", _STRUCK_OUT.sub("", _BADGE.sub(r"\1", line))))
            if found := re.search(r"(?i)(?:(?:on|in|under|not) )?[^\W\d_]{2,}", words):
                return found[0].lower().replace("superceded", "superseded")[:40]
        return None

    @property
    def date(self) -> str | None:
        return next((found[0] for line in self._field("date") if (found := re.search(r"\d{4}-\d\d-\d\d", line))), None)

    def related(self, relation: str) -> list[str]:
        """The ids after "superseded-by" or "supersedes"."""
        texts = self._frontmatter.get(relation, sdk.Node(None)).texts()
        labels = (line for line in self._head if re.match(r"(?i)\W*super[sc]ede", line))
        for line in [*self._field("status"), *labels]:
            if (found := _RELATION.search(line)) and found[1].lower().endswith("by") == relation.endswith("by"):
                texts.append(re.split(r"(?i)\b(?:super[sc]ede|amend|see\b)", found[2])[0])
        return sorted({reference for text in texts for reference in _references(text)} - {self.id or ""})
