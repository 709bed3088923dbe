import random
import re

import pytest

from codegenie.languages.ecmascript.testing.js_globs import glob_to_regex


@pytest.mark.parametrize(
    ("glob", "matched"), [("[a-c]", "ab"), ("[!a-c]", "=z\\"), ("[z-a]", ""), ("[!z-a]", "ab=z\\"), (r"[a=\]", "a=\\")]
)
def test_a_class_matches_its_members(glob, matched):
    assert "".join(name for name in "ab=z\\/" if re.match(glob_to_regex(glob), name)) == matched


def test_any_glob_compiles_and_keeps_its_literal_start():
    chooser = random.Random(1)
    for _ in range(2000):
        glob = "x" + "".join(chooser.choices("az-[]!^\\(){},|*?/", k=8))
        assert re.match(glob_to_regex(glob), "") is None, glob
