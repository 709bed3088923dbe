"""Each hostile file is refused by name and runs nothing, and the good file beside it still loads."""

import pytest

from tests.support.repository import Link, write_files


def _aliases(first, joined):
    return f"a0: &a0 {first}\n" + "".join(
        f"a{n}: &a{n} {joined % ', '.join([f'*a{n - 1}'] * 9)}\n" for n in range(1, 12)
    )


HOSTILE = {
    "python call": ("a: !!python/object/apply:os.mkdir ['MARK']", "unsafe_content"),
    "python object": ("a: !!python/object/new:subprocess.Popen [[mkdir, 'MARK']]", "unsafe_content"),
    "python name": ("a: !!python/name:os.system ''", "unsafe_content"),
    "verbatim tag": ("a: !<tag:yaml.org,2002:python/object/apply:os.mkdir> ['MARK']", "unsafe_content"),
    "alias explosion": (_aliases("[x, x]", "[%s]"), "limit_exceeded"),
    "merge explosion": (_aliases("{k: v}", "{<<: [%s]}"), "limit_exceeded"),
    "recursive alias": ("a: &a [*a]", "parse_error"),
    "deep nesting": ("a: " + "[" * 200 + "]" * 200, "limit_exceeded"),
    "oversize": ("a: " + "x" * 10_000_001, "limit_exceeded"),
    "control characters": ("a: \x1b[2J\x07", "parse_error"),
    "link that escapes": (None, "link_"),
}
# The probe, the hostile file, the good one, what that holds, and what then shows in the context.
PLACES = {
    "skills_index": (
        ".codegenie/skills/a/SKILL.md",
        ".codegenie/skills/b/SKILL.md",
        "---\nname: is-loaded\ndescription: d\n---\n",
    ),
    "conventions": (
        ".codegenie/conventions/a.yaml",
        ".codegenie/conventions/b.yaml",
        "rules: [{id: is-loaded, kind: missing_file, file_glob: x}]",
    ),
    "exceptions": (
        ".codegenie/exceptions.yaml",
        ".codegenie/exceptions.yml",
        "exceptions: [{id: is-loaded, reason: r, expires: 2030-01-01}]",
    ),
    "policy": (".codegenie/policy.yaml", ".codegenie/policy.yml", "name: is-loaded"),
    "repo_config": ("AGENTS.md", "a/AGENTS.md", "# is-loaded"),
    "ownership": ("catalog-info.yaml", "CODEOWNERS", "* @is-loaded"),
}


@pytest.mark.parametrize("case", HOSTILE)
def test_it_is_refused_and_the_rest_is_loaded(gather, tmp_path, case):
    text, code = HOSTILE[case]
    outside = write_files(tmp_path / "outside", {"file": "---\nname: from-outside\ndescription: d\n"})
    files = {good: content for _, good, content in PLACES.values()}
    for bad, _, _ in PLACES.values():
        written = text and text.replace("MARK", str(tmp_path / "ran"))
        files[bad] = (
            Link(str(outside / "file")) if not text else f"---\n{written}\n---\n" if bad.endswith(".md") else written
        )
    context = gather(files, *PLACES)
    for probe, (bad, _, _) in PLACES.items():
        assert [(found.startswith(code), path) for found, path, _ in context.warnings(probe)] == [(True, bad)], probe
        assert "is-loaded" in str(context.raw(probe)), probe
    assert not (tmp_path / "ran").exists()
    assert not context.holds("from-outside")
