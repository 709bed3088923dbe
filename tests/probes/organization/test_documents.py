import pytest

from codegenie.sdk.documents import load_body
from codegenie_schemas.documents import Body
from tests.support.repository import Link, as_people_save_it, fake_secret, write_files

NOTE = """\
---
title: Käse
---
Before any heading.

# One
SENTENCE-OF-THE-BODY
```sh
# not a heading
```

Two
---
Größe
"""
VARIANTS = {
    "plain": NOTE.encode(),
    "cp1252": NOTE.encode("cp1252"),
    "cr": NOTE.replace("\n", "\r").encode(),
    **as_people_save_it(NOTE),
}


@pytest.mark.parametrize("variant", VARIANTS)
def test_each_section_can_be_loaded_from_its_offset_but_is_not_in_the_context(gather, variant):
    data = VARIANTS[variant]
    context = gather({".codegenie/notes/a.md": data, ".codegenie/notes/a.png": b"\0\1"}, "repo_notes")
    (document,) = context.raw("repo_notes")["documents"]
    assert document["title"] == "Käse"
    assert [(s["heading"], s["level"], s["line"]) for s in document["sections"]] == [
        (None, 0, 4),
        ("One", 1, 6),
        ("Two", 2, 12),
    ]
    texts = [load_body(Body(**section["body"]), data) for section in document["sections"]]
    assert texts[2].strip() == "Two\n---\nGröße"
    assert "".join(texts) == load_body(Body(**document["body"]), data)
    assert load_body(Body(**document["body"]), data[:-4] + b"edit") is None
    assert not context.holds("SENTENCE-OF-THE-BODY")
    assert context.warnings("repo_notes") == []


@pytest.mark.parametrize("data", [b"", b"\n", b"\xff\xfe", "\n設計\n".encode("utf-16"), "設計".encode("utf-32")])
def test_a_document_with_little_in_it(gather, data):
    (document,) = gather({".codegenie/notes/a.md": data}, "repo_notes").raw("repo_notes")["documents"]
    assert load_body(Body(**document["body"]), data).strip() == "設計" * (len(data) > 2)


def test_docs_are_read_only_when_asked_for(gather, tmp_path):
    files = {"docs/a.rst": "=====\nTitle\n=====\n\nPart\n----\n", "docs/b.pdf": "%PDF"}
    assert gather(files, "external_docs").status("external_docs")["reason"] == "not_configured"
    outside = write_files(
        tmp_path / "wiki", {"c.html": "<h1 id=a>R&amp;D</h1>\n<p>x</p>\n<h2><a href='#'>Deploy</a></h2>"}
    )
    context = gather(
        {**files, ".codegenie/config.yaml": "external_docs: [docs]"}, "external_docs", folders={"docs": outside}
    )
    documents = context.raw("external_docs")["documents"]
    assert {d["path"]: [(s["heading"], s["level"]) for s in d["sections"]] for d in documents} == {
        "@docs/c.html": [("R&D", 1), ("Deploy", 2)],
        "docs/a.rst": [("Title", 1), ("Part", 2)],
    }
    assert context.warnings("external_docs") == [("unsupported_format", "docs/b.pdf", None)]


def test_each_instruction_file_has_its_scope(gather):
    secret = fake_secret(length=20)
    files = {
        "AGENTS.md": f"---\nversion: 1.10\nretries: 2\napi_token: {secret}\n---\n# Shop\nSENTENCE-OF-THE-BODY\n",
        "CLAUDE.md": Link("AGENTS.md"),
        "pay/AGENTS.md": "---\na: [\n---\n",
        "pay/.claude/CLAUDE.md": "",
        "pay/.cursor/rules/a.mdc": "---\nglobs: *.ts,*.{js,mjs}\n---\n",
        ".github/instructions/py.instructions.md": "---\napplyTo: '**/*.py'\n---\n",
        "docs/agents.md": "# On agents\n",
    }
    context = gather(files, "repo_config")
    found = context.raw("repo_config")["instruction_files"]
    assert [(file["path"], file["audience"], file["scope"], file["globs"]) for file in found] == [
        ("AGENTS.md", "agents", ".", []),
        ("CLAUDE.md", "claude", ".", []),
        (".github/instructions/py.instructions.md", "copilot", ".", ["**/*.py"]),
        ("pay/AGENTS.md", "agents", "pay", []),
        ("pay/.claude/CLAUDE.md", "claude", "pay", []),
        ("pay/.cursor/rules/a.mdc", "cursor", "pay", ["*.ts", "*.{js,mjs}"]),
    ]
    assert (found[0]["title"], found[0]["frontmatter"]["version"], found[0]["frontmatter"]["retries"]) == (
        "Shop",
        "1.10",
        2,
    )
    assert [warning[:2] for warning in context.warnings("repo_config")] == [("parse_error", "pay/AGENTS.md")]
    assert not context.holds(secret) and not context.holds("SENTENCE-OF-THE-BODY")
    assert gather({"CLAUDE.md": ""}, "repo_config").yaml["organizational"]["agents_md_present"] is False
