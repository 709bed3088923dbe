"""Strategies that damage samples, for tests that a reader answers with warnings and never with a crash."""

import re

from hypothesis import strategies as st

_ODD_VALUES = ["", "null", "[]", "{}", "7", "true", "[[1], {a: []}]", "{a: {b: 1}}", '"${"', "x"]
_VALUE = re.compile(r"(?<=[:=] )(?:[\w./-]+|\"[^\"\n]*\"|\[[^\[\]\n]*\]|\{[^{}\n]*\})")


def _spliced(sample, start, end, piece):
    return sample[:start] + piece + sample[end:]


def _damaged_document(text):
    values = [(*value.span(), odd) for value in _VALUE.finditer(text) for odd in _ODD_VALUES]
    lines = [(*line.span(), "") for line in re.finditer(r".+\n?", text)]
    return st.sampled_from([(0, 0, ""), *values, *lines]).map(lambda edit: _spliced(text, *edit))


def damaged(files):
    """Each file with a line dropped, or with a value of another shape in it. It shrinks to the files as they were."""
    return st.fixed_dictionaries({path: _damaged_document(text) for path, text in files.items()})


@st.composite
def damaged_pieces(draw, pieces, strays):
    """The text with a few of its pieces replaced, by others of them or by `strays`."""
    edits = st.tuples(st.sampled_from(range(len(pieces))), st.sampled_from(strays) | st.sampled_from(pieces))
    replaced = dict(draw(st.lists(edits, min_size=1, max_size=6)))
    return "".join(replaced.get(place, piece) for place, piece in enumerate(pieces))


@st.composite
def damaged_bytes(draw, whole):
    """With one byte changed, and perhaps cut short."""
    places = st.sampled_from(range(len(whole)))
    place = draw(places)
    return _spliced(whole, place, place + 1, draw(st.binary(min_size=1, max_size=1)))[: draw(st.none() | places)]
