import importlib.util
import json
import re

import pytest

from codegenie.languages import embedded
from codegenie.languages.ecmascript import components
from codegenie.languages.streams import streams_of
from codegenie.sdk import SourceFile
from codegenie.syntax.languages import LANGUAGES, Language, ecosystem_of, family_of, language_of
from codegenie.syntax.trees import wheel_of
from tests.support.declarations import CHECKOUT


def patterns(languages):
    words = {word for language in languages for word in language.files.split()}
    return sorted(f"**/*{word}" if word.startswith(".") else f"**/{word}" for word in words)


def test_the_copy_for_starlark_is_made_from_the_table(golden):
    read = [language for language in LANGUAGES if language.imports_are_read]
    names = sorted({language.name for language in read})
    tables = {
        "FILES": {name: patterns(language for language in read if language.name == name) for name in names},
        "GRAMMAR_WHEELS": sorted(
            {"tree_sitter", *(wheel_of(language.grammar) for language in read if language.grammar)}
        ),
        "SKIMMED_FILES": patterns([Language("skimmed", " ".join(embedded.FILES))]),
        "UNREAD_FILES": patterns(row for row in LANGUAGES if row.kind == "programming" and not row.imports_are_read),
    }
    lines = [f"    {json.dumps(name)}: {json.dumps(files)},\n" for name, files in tables.pop("FILES").items()]
    text = '"""Made from tools/codegenie/syntax/languages.py by `tools/test tests/languages --update-golden`."""\n\n'
    text += f"FILES = {{\n{''.join(lines)}}}\n"
    text += "".join(f"\n{name} = {json.dumps(table)}\n" for name, table in tables.items())
    text += "\nREAD_FILES = [pattern for patterns in FILES.values() for pattern in patterns]\n"
    golden(CHECKOUT / "probes/languages.bzl", text)


def test_no_file_name_has_two_rows():
    words = [word for language in LANGUAGES for word in language.files.split()]
    assert len(words) == len(set(words))


@pytest.mark.parametrize(
    ("path", "name"),
    [
        ("a/B.TSX", "typescript"),
        ("a/BUILD", "starlark"),
        ("scripts/build", None),
        ("Dockerfile.dev", "dockerfile"),
        ("build.gradle.kts", "gradle"),
        ("a.py/notes", None),
    ],
)
def test_a_file_is_told_by_its_name(path, name):
    assert getattr(language_of(path), "name", None) == name


def test_families():
    assert [family_of(path) for path in ("a.kt", "a.scala", "a.ml", "a.json", "a.yaml")] == [
        *("jvm", "jvm", "ocaml", "ecmascript", None),
    ]
    assert [ecosystem_of(path) for path in ("a.swift", "a.vue", "a.ml")] == ["swift", "npm", None]


def described(module):
    """What the first line of a module's docstring says that it reads."""
    found = importlib.util.find_spec(module) and importlib.import_module(module).__doc__.partition("\n")[0]
    return re.sub(r"^The routes (?:of|that) |(?: draws)?\.$", "", found) if found else ""


def test_the_table_in_the_docs_is_made_from_the_code(golden, tmp_path):
    rows = ["| Language | Files | Beside imports, it reads | Routes |", "|---|---|---|---|"]
    for name in sorted({language.name for language in LANGUAGES if language.reader}):
        own = [language for language in LANGUAGES if language.name == name and language.reader]
        words, package = (
            [word for language in own for word in language.files.split()],
            f"codegenie.languages.{own[0].reader}",
        )
        (tmp_path / "empty").touch()
        sample = SourceFile(f"a{words[0]}" if words[0].startswith(".") else words[0], "given", str(tmp_path / "empty"))
        record = json.loads(streams_of(sample).get("code", "null"))
        has_symbols = record is not None and "error_line" not in record
        is_main = has_symbols and name not in (*components.LANGUAGES, "gradle", "include")
        tests = is_main and importlib.util.find_spec(f"{package}.testing")
        routes = "gRPC" if name == "protobuf" else described(f"{package}.routes") if is_main else ""
        files = " ".join(f"`{word.upper() if word.isalpha() else word}`" for word in words)
        read = "symbols, tests" if tests else "symbols" if has_symbols else ""
        rows.append(f"| {name} | {files} | {read} | {routes} |")
    page = CHECKOUT / "docs/code.md"
    golden(
        page,
        re.sub(
            r"(?s)(?<=-golden`\. -->\n).*?(?=<!-- End)", lambda _: "\n" + "\n".join(rows) + "\n\n", page.read_text()
        ),
    )
