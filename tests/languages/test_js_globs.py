import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from codegenie.languages.ecmascript.testing.js_globs import glob_to_regex


@pytest.mark.parametrize(
    ("glob", "matched"), [("[a-c]", "ab"), ("[!a-c]", "=z\\"), ("[z-a]", ""), ("[!z-a]", "ab=z\\"), (r"[a=\]", "a=\\")]
)
def test_a_class_matches_its_members(glob, matched):
    assert "".join(name for name in "ab=z\\/" if re.match(glob_to_regex(glob), name)) == matched


@settings(max_examples=300)
@given(st.text("az-[]!^\\(){},|*?/", max_size=10))
def test_any_glob_compiles_and_keeps_its_literal_start(rest):
    assert re.match(glob_to_regex(f"x{rest}"), "") is None
