import json
import random

import pytest
import yaml
from hypothesis import given, settings
from hypothesis import strategies as st

from codegenie import sdk
from codegenie.sdk.json_reader import parse_json
from codegenie.sdk.paths import join, matches
from codegenie.sdk.text import decode
from codegenie.sdk.toml_reader import parse_toml
from codegenie.sdk.xml_reader import parse_xml
from codegenie.sdk.yaml_reader import parse_yaml
from tests.support.repository import as_people_save_it

TEXT = "größe: 日本\nnext: 1\n"


def refusal(parser, text):
    with pytest.raises(sdk.InputError) as caught:
        parser(text)
    return caught.value.code, caught.value.line


@pytest.mark.parametrize(
    "data", [*as_people_save_it(TEXT).values(), TEXT.encode("utf-32"), TEXT.replace("\n", "\r").encode()]
)
def test_text_reads_the_same_however_it_was_saved(data):
    assert decode(data).rstrip("\n") == TEXT.rstrip("\n")


def test_a_legacy_encoding_is_read_and_a_binary_file_is_not():
    assert decode("café: 3 €\n".encode("cp1252")) == "café: 3 €\n"
    assert "\0" in decode(b"const separator = '\0';\n" + b"// padding\n" * 20)
    assert refusal(decode, random.Random(0).randbytes(4000)) == ("binary_file", None)
    assert refusal(decode, b"\0\1\2\3\xff" * 1600) == ("binary_file", None), "it is valid UTF-16"
    with pytest.raises(sdk.InputError, match="UTF-16 that lacks its byte order mark"):
        decode("total: 3\n".encode("utf-16-le"))


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-32"])
@given(
    start=st.sampled_from(["", "+/v8", "# coding: latin-1\n", "\x1b[0m"]),
    rest=st.text(st.characters(codec="utf-8", exclude_characters="\0\r\ufeff")),
)
@settings(max_examples=300)
def test_any_unicode_text_reads_as_it_was_written(encoding, start, rest):
    assert decode((start + rest).encode(encoding)) == start + rest


def test_a_short_line_in_windows_1252_reads_as_it_was_written():
    for letter in "äéñßøÅ€–’":
        for text in (letter, f"a{letter}", f"{letter} b\n", f"# Ren{letter}\n"):
            assert decode(text.encode("cp1252")) == text


def test_a_file_past_the_limit_is_refused_unread(tmp_path):
    (tmp_path / "big").write_bytes(b"x" * 2001)
    file = sdk.SourceFile("a/big", "given", str(tmp_path / "big"))
    with pytest.raises(sdk.InputError, match="larger than 2 KB") as caught:
        file.text(limit=2000)
    assert (caught.value.path, file.digest) == ("a/big", None)


def test_yaml_scalars_follow_version_1_2_and_keep_their_spelling():
    document = parse_yaml("on: [no, 22:22, 1.10, 010, 0x1F, 2026-01-01, '1', ~, True]\n3: x")
    assert document.value == {"on": ["no", "22:22", 1.1, 10, 31, "2026-01-01", "1", None, True], "3": "x"}
    assert document["on"].texts() == ["no", "22:22", "1.10", "010", "0x1F", "2026-01-01", "1", "true"]


def test_yaml_merges_tags_and_lines():
    document = parse_yaml("a: &a\n  x: !Ref r\n  y: 1\nb:\n  y: 2\n  <<: [*a]\nc:\n  - 1\n  - !reference [a, x]\n")
    assert document["b"].value == {"x": "r", "y": 2}
    assert (document["b"]["x"].tag, document["b"]["x"].line, document["b"]["y"].line) == ("!Ref", 2, 5)
    assert (document["c"][1].tag, document["c"][1].line, document["c"][0].tag) == ("!reference", 9, None)
    assert (document["c"]["nothing"][7].text, document["c"]["nothing"].line) == (None, 7)


def bomb(seed, levels):
    return f"a0: &a0 {seed}\n" + "".join(f"a{n + 1}: &a{n + 1} [{f'*a{n},' * 10}]\n" for n in range(levels))


@pytest.mark.parametrize(
    ("parser", "text", "expected"),
    [
        (parse_yaml, "a: 1\nb: !!python/object/apply:os.getcwd []", ("unsafe_content", 2)),
        (parse_yaml, bomb("x", 9), ("limit_exceeded", 7)),
        (parse_yaml, bomb("x" * 20_000, 3), ("limit_exceeded", 4)),
        (parse_yaml, "a: &a [*a]", ("parse_error", 1)),
        (parse_yaml, "[" * 65 + "]" * 65, ("limit_exceeded", None)),
        (parse_yaml, f"a: &a {'[' * 40}{']' * 40}\nb: {'[' * 40}*a{']' * 40}", ("limit_exceeded", None)),
        (parse_yaml, "a: 1\n---\nb: 2", ("parse_error", 3)),
        (parse_yaml, "a:\n\t- b", ("parse_error", 2)),
        (parse_yaml, "a: {{ .Values.x }}", ("parse_error", 1)),
        (parse_json, "[" * 65 + "]" * 65, ("limit_exceeded", None)),
        (parse_json, "[" * 100_000, ("limit_exceeded", None)),
        (parse_json, '{\n"a": 1,\n}', ("parse_error", 3)),
        (parse_json, "9" * 5000, ("parse_error", None)),
        (parse_toml, "a = 1\nb = \n", ("parse_error", 2)),
        (parse_toml, "a = " + "[" * 5000, ("limit_exceeded", None)),
        (parse_xml, '<!DOCTYPE a [<!ENTITY e SYSTEM "file:///x">]><a>&e;</a>', ("unsafe_content", 1)),
        (parse_xml, '<!DOCTYPE a [<!ENTITY e "x"><!ENTITY f "&e;&e;">]><a>&f;</a>', ("unsafe_content", 1)),
        (parse_xml, f'<!DOCTYPE a [<!ENTITY e "{"x" * 2000}">]><a>{"&e;" * 2000}</a>', ("unsafe_content", 1)),
        (parse_xml, "<a>" * 70, ("limit_exceeded", None)),
        (parse_xml, "<a>\n</b>", ("parse_error", 2)),
    ],
    ids=lambda value: str(value)[:20],
)
def test_bad_and_hostile_files_are_refused_with_their_cause(parser, text, expected):
    code, line = refusal(parser, text)
    assert (code, line) in (
        expected,
        ("parse_error", 2) if text.endswith(",\n}") else expected,
    )  # Python 3.13 blames the comma.


def test_jsonc_keeps_strings_that_look_like_comments_and_its_lines():
    document = parse_json('/* a\nb */ {"u": "http://x/*,]", // c\n"l": [1.10,\n{"k\\"": 2,},],}', comments=True)
    assert document.value == {"u": "http://x/*,]", "l": [1.1, {'k"': 2}]}
    assert (document["u"].line, document["l"][0].text, document["l"][1]['k"'].line) == (2, "1.10", 4)


def test_toml_knows_the_lines_of_tables_and_keys():
    document = parse_toml('[a.b]\nx = 1\n[[p]]\nn = "1"\n[p.d]\nq = 1\n[[p]]\n"n" = "2"\n')
    lines = [node.line for node in (document["a"]["b"]["x"], document["p"][0]["d"]["q"], document["p"][1]["n"])]
    assert lines == [2, 6, 8]


def test_xml_ignores_namespaces_and_its_declared_encoding():
    root = parse_xml('<?xml version="1.0" encoding="UTF-16"?>\n<p xmlns:m="u">\n<m:d a="1"><n> é </n></m:d></p>')
    assert (root.text_of("d/n"), root.find("d").line, root.find("d").attributes) == ("é", 3, {"a": "1"})


_TEXTS = st.text('ab ,:"\\/*#[]{}é\n', max_size=6)
_VALUES = st.recursive(
    st.none() | st.booleans() | st.integers() | _TEXTS,
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(_TEXTS, inner, max_size=3),
    max_leaves=10,
)


@given(_VALUES)
def test_what_other_writers_write_reads_back(first):
    value = {"first": first, "last": 1}
    text = json.dumps(value, indent=1)
    document = parse_json(text, comments=True)
    assert (document.value, document["last"].line) == (value, text.count("\n"))
    assert parse_yaml(yaml.safe_dump(value)).value == value


@pytest.mark.parametrize(
    ("pattern", "matching", "other"),
    [
        ("**/*.yml", [".ci.yml", "a/b/c.yml"], ["a.yaml"]),
        ("src/**", ["src/a", "src/a/.b"], ["src", "lib/src/a"]),
        ("a/**/b", ["a/b", "a/x/y/b"], ["a/xb"]),
        ("*.{ts,js}", ["a.ts", "a.js"], ["a/b.ts", "a.tsx"]),
        ("[!a-c]?", ["dx"], ["ax", "d/"]),
        ("*a*a*a*a*a*a*a*a*a*a*b", ["a" * 200 + "b"], ["a" * 200]),
        ("*a?*c", ["aabxc"], ["ac", "a/c"]),
        ("[a-]", ["a", "-"], ["b"]),
        ("a**b", ["axb"], ["a/b"]),
        ("[z-a]{", [], ["a", "a{"]),
    ],
)
def test_globs(pattern, matching, other):
    assert [path for path in matching + other if matches(pattern, path)] == matching


def test_join_stays_inside_the_repository():
    assert [join("a/b", path) for path in ("../c", "../..", "../../..", "/etc")] == ["a/c", ".", None, None]
