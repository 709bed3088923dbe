"""Each sample marks the uses of its symbols in comments: «Cart.add» for a linked one, and «Cart.add?» for one by name."""

import re

import pytest

from codegenie.query import Trusted
from tests.support.linking_samples import SAMPLES

MARK = re.compile(r"«([^»?]+)(\??)»")


@pytest.mark.parametrize("name", SAMPLES)
def test_the_uses_are_exactly_those_marked(ask, name):
    files = SAMPLES[name]
    context = ask(files, "import_graph", "symbol_graph")
    marked = {
        (symbol, path, number, "name" if doubt else "linked")
        for path, text in files.items()
        for number, line in enumerate(text.split("\n"), start=1)
        for symbol, doubt in MARK.findall(line)
    }
    answers = {symbol: context.refs(symbol, limit=0) for symbol in {mark[0] for mark in marked}}
    found = {(symbol, use.file, use.line, use.evidence) for symbol, answer in answers.items() for use in answer.results}
    assert (sorted(marked - found), sorted(found - marked)) == ([], [])
    assert {answer.confidence for answer in answers.values()} == {Trusted()}
