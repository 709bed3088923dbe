import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from codegenie.languages.records import Record
from codegenie.languages.streams import streams_of
from codegenie.sdk import SourceFile
from tests.support.damage import damaged_pieces
from tests.support.linking_samples import SAMPLES
from tests.support.repository import fake_secret


@pytest.fixture
def record(tmp_path):
    def read(name, text):
        (tmp_path / "file").write_text(text)
        return Record(json.loads(streams_of(SourceFile(name, "given", str(tmp_path / "file"))).get("code", "{}")))

    return read


def parts(context):
    return {part.name: part.read_bytes() for part in (context.folder / "raw/code").iterdir()}


def test_only_strings_that_read_as_paths_or_dotted_names_are_kept(record):
    text = """\
import os
A = ["fixtures/a.json", "templates/", "shop.orders.urls", "pkg.mod:main", "notes.txt", f"{base}/data/x.csv"]
B = ["plain", "two words.txt", "1.5", "https://example.com/a", "..."]
C = Path(__file__).parent / "a" / "b.json"
D = os.path.join(HERE, "c", "d")
pytest_plugins = ["tests.plugin"]
"""
    literals = record("a.py", text).literals
    assert {(found.text, found.line) for found in literals if found.kind == "path"} >= {("a/b.json", 4), ("c/d", 5)}
    assert [found.text for found in literals if found.line in (2, 3)] == [
        *("fixtures/a.json", "templates/", "shop.orders.urls", "pkg.mod:main", "notes.txt", "/data/x.csv"),
    ]
    assert ("plugin", "tests.plugin", 6) in literals


@pytest.mark.parametrize(
    ("name", "text", "expected"),
    [
        (
            "a.go",
            'package a\n//go:embed all:static "a b.txt"\nvar f embed.FS\n',
            [("embed", "static"), ("embed", "a b.txt")],
        ),
        ("a.rs", 'const A: &str = include_str!("../a.sql");\n', [("include", "../a.sql")]),
        ("a.ts", "vi.mock('./db'); jest.requireActual<typeof X>('@a/b')\n", [("mock", "./db"), ("mock", "@a/b")]),
    ],
)
def test_what_a_file_takes_in_without_importing_it(record, name, text, expected):
    assert [found[:2] for found in record(name, text).literals if found.kind != "path"] == expected


def test_build_constraints_and_syntax_errors(record):
    whole, broken = record("a.go", "//go:build linux && !cgo\n\npackage a\n"), record("a.go", "package a\n\n) func (\n")
    assert (whole.build_constraint, whole.error_line, broken.error_line) == ("linux && !cgo", None, 3)


def test_no_secret_reaches_a_record(gather):
    generated, token = fake_secret(length=14), "ghp_" + fake_secret(length=36)
    files = {
        "a.py": f'password = "correct.horse"\nurl = "{generated}/{generated}"\ndef {token}(word="{generated}"): ...\n',
        "a.rs": f'fn f() {{ log!(r#"a " {generated}"#); }}\n',
        "a.c": f'#define WORD "{generated}" // {generated}\n',
        "a.vue": f"<template><p :a=\"f('{generated}')\">{generated}</p></template>\n",
        "a.js": f"app.get('/hook/{token}', serve)\n",
    }
    context = gather(files, "symbol_graph")
    assert len(json.loads(b"".join(parts(context).values()))) == len(files)
    assert [secret for secret in (generated, token, "correct.horse") if context.holds(secret)] == []


def test_an_edit_changes_one_part_and_a_record_depends_on_its_file_alone(gather):
    files = {f"{folder}/m.py": f"import a.m\ndef {folder}(): ...\n" for folder in "abcdef"}
    before, after = (parts(gather(version, "symbol_graph")) for version in (files, files | {"a/m.py": "x = 1\n"}))
    assert len(before) > 1 and before.keys() == after.keys()
    assert sum(before[name] != after[name] for name in before) == 1


@pytest.mark.parametrize("language", SAMPLES)
@settings(max_examples=6)
@given(st.data())
def test_damaged_files_never_crash_a_reader(record, language, data):
    for path, text in SAMPLES[language].items():
        if len(text) > 100:
            pieces = [text[start : start + 9] for start in range(0, len(text), 9)]
            found = record(path, data.draw(damaged_pieces(pieces, ["", "(", "}", '"', "é"])))
            uses = (use for name in found.used_names for use in found.uses(name))
            assert all(use.expression < len(found.expressions) for use in uses)


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.ts", "x" + ".a()" * 3000),
        ("a.ts", "f(" * 1500 + ")" * 1500),
        (
            "a.py",
            "".join(
                f"def f(v0):\n    v{n + 1} = v{n}.a\n" if not n else f"    v{n + 1} = v{n}.a\n" for n in range(2000)
            ),
        ),
        ("a.cc", "namespace a {" * 500 + "int x;" + "}" * 500),
    ],
    ids=["chain", "calls", "variables", "namespaces"],
)
def test_deep_code_is_read(record, name, text):
    found = record(name, text)
    assert found.used_names or found.definitions
