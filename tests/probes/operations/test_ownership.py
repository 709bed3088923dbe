import itertools
import subprocess

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from codegenie_schemas.codeowners import PatternList
from codegenie_schemas.slices.ownership import OwnershipFacts
from tests.support.repository import as_people_save_it, fake_secret, git


@pytest.fixture
def owners(gather):
    def read(files):
        context = gather(files, "ownership")
        facts = OwnershipFacts.model_validate(context.raw("ownership"))
        context.of = lambda path: [each.owner for each in facts.owners_of(path)]
        context.facts = facts
        return context

    return read


@pytest.mark.parametrize(
    ("pattern", "path", "on_github", "on_gitlab"),
    [
        ("*", ".a/b", True, True),
        ("*.js", "a/b.js", True, True),
        ("*.js", "a/b.JS", False, False),
        ("/*", "a/b", False, False),
        ("docs/*", "docs/a.md", True, True),
        ("docs/*", "docs/b/a.md", False, False),
        ("docs/*", "web/docs/a.md", False, True),
        ("/docs", "docs/a.md", True, False),
        ("docs/", "web/docs/b/a.md", True, True),
        ("docs/", "docs", False, False),
        ("/docs/**", "docs/b/a.md", True, False),
        ("/a/**/z.md", "a/z.md", True, True),
        ("**/logs", "a/b/logs/c", True, False),
        ("/a/*/", "a/b/c/d", True, True),
        ("/my\\ files/", "my files/a", True, True),
        ("/a?c", "a/c", False, False),
        ("/v[0-9].md", "v7.md", False, True),
        ("/a.b", "aXb", False, False),
    ],
)
def test_each_host_has_its_own_patterns(pattern, path, on_github, on_gitlab):
    found = [bool(list(PatternList([pattern], host).matching(path))) for host in ("github", "gitlab")]
    assert found == [on_github, on_gitlab]


_NAMES = ["a", "b", "ab", "a.b"]
_PATHS = ["/".join(parts) for depth in (1, 2, 3) for parts in itertools.product(_NAMES, repeat=depth)]


@settings(max_examples=60)
@given(
    start=st.sampled_from(["", "/"]),
    inner=st.lists(st.sampled_from([*_NAMES, "*", "**", "a*", "*b", "?"]), max_size=2),
    last=st.sampled_from([*_NAMES, "a*", "*.b", "*a*b"]),  # A last `*` is where GitHub departs from git.
    end=st.sampled_from(["", "/"]),
)
def test_github_patterns_agree_with_git(tmp_path, start, inner, last, end):
    if not (tmp_path / ".git").exists():
        git(tmp_path, "init", "--quiet")
    pattern, paths = start + "/".join([*inner, last]) + end, [*_PATHS, *(f"{path}/a" for path in _PATHS[-64:])]
    (tmp_path / ".gitignore").write_text(pattern)
    done = subprocess.run(["git", "check-ignore", *paths], cwd=tmp_path, capture_output=True, text=True, check=False)
    patterns = PatternList([pattern], "github")
    assert [path for path in paths if list(patterns.matching(path))] == done.stdout.split()


def test_a_pattern_full_of_wildcards_ends():
    patterns = PatternList(["*a" * 60 + "b", "**/a/" * 30 + "b*c"], "github")
    assert list(patterns.matching("a/" * 100 + "a" * 200)) == []


GITHUB = """\
*  @shop/all
/api/ @shop/api api@example.com # not @shop/all
/api/gen/
!/api/x @shop/none
/api/ shop-api
"""


@pytest.mark.parametrize("text", [GITHUB, *as_people_save_it(GITHUB).values()])
def test_on_github_the_last_valid_line_wins(owners, text):
    context = owners({".github/CODEOWNERS": text, "api/a.py": "", "api/gen/b.py": ""})
    assert context.of("api/not-written-yet.py") == ["@shop/api", "api@example.com"]
    assert context.of("api/gen/b.py") == []
    assert [line for _, _, line in context.warnings("ownership")] == [4, 5]
    summary = context.yaml["ownership"]
    assert (summary["owned_files"], summary["unowned_folders"]) == (2, [{"path": "api", "files": 1}])


def test_gitlab_sections_defaults_roles_and_exclusions(owners):
    text = """\
* @everyone
^[Docs] @writers
*.md
!/CHANGELOG.md
CHANGELOG.md @late
[Data base][2] @group/sub/db
*.sql
*.ddl @@maintainer # and @dba
[docs]
/guide/ @guides
"""
    context = owners({"CODEOWNERS": text})
    assert context.of("a/b.md") == ["@everyone", "@writers"]
    assert context.of("guide/b.md") == ["@everyone", "@guides"]
    assert context.of("CHANGELOG.md") == ["@everyone"]
    assert context.of("a.sql") == ["@everyone", "@group/sub/db"]
    assert context.of("a.ddl") == ["@everyone", "@@maintainer", "@dba"]
    sections = context.facts.codeowners.sections
    assert [(s.name, s.optional, s.approvals) for s in sections[1:]] == [("Docs", False, None), ("Data base", False, 2)]


@pytest.mark.parametrize(
    ("paths", "used", "dialect"),
    [
        (["CODEOWNERS", ".github/CODEOWNERS"], ".github/CODEOWNERS", "github"),
        (["docs/CODEOWNERS", "CODEOWNERS"], "CODEOWNERS", "github"),
        ([".gitlab/CODEOWNERS", "docs/CODEOWNERS"], "docs/CODEOWNERS", "gitlab"),
        ([".gitlab-ci.yml", "CODEOWNERS"], "CODEOWNERS", "gitlab"),
    ],
)
def test_only_the_file_that_the_host_reads_counts(owners, paths, used, dialect):
    context = owners(dict.fromkeys(paths, "* @a\n"))
    assert (context.facts.codeowners.path, context.facts.codeowners.dialect) == (used, dialect)
    assert context.warnings("ownership") == [("codeowners_ignored", paths[0], None)] * ("CODEOWNERS" in paths[0])


def test_the_catalog_decides_where_no_line_matches(owners):
    key = fake_secret(length=32, alphabet="0123456789abcdef")
    catalog = f"""\
kind: Component
metadata:
  name: pay
  annotations: {{pagerduty.com/service-id: P123, pagerduty.com/integration-key: {key}}}
  links: [{{url: "https://example.com/rota", title: On-call rota}}, {{url: "https://example.com", title: Home}}]
spec: {{owner: "group:payments", lifecycle: production}}
---
kind: API
metadata: {{name: pay-api}}
spec: {{owner: gateway}}
"""
    context = owners({"CODEOWNERS": "*.sql @data\n", "pay/catalog-info.yaml": catalog, "bad/catalog-info.yaml": "a: ["})
    assert [context.of(path) for path in ("pay/src/a.py", "pay/a.sql", "payroll/a.py")] == [
        ["group:payments"],
        ["@data"],
        [],
    ]
    assert [(each.provider, each.reference) for each in context.facts.on_call] == [
        ("pagerduty", "P123"),
        ("pagerduty", None),
        ("other", "https://example.com/rota"),
    ]
    assert not context.holds(key)
    assert [path for _, path, _ in context.warnings("ownership")] == ["bad/catalog-info.yaml"]
    share = context.facts.within({"pay", "pay/catalog-info.yaml"}).summary()
    assert (share.owned_files, share.unowned_files) == (1, 0)


@pytest.mark.parametrize("owner", ["@acme/shop/core", "@@maintainer"])
def test_an_owner_that_only_gitlab_has_tells_the_host(owners, owner):
    files = {"CODEOWNERS": f"* {owner}\n", "a.py": ""}
    assert owners(files).of("a.py") == [owner]
    assert owners({**files, ".github/dependabot.yml": ""}).of("a.py") == []


def test_a_comment_after_a_gitlab_section_header_names_no_owner(gather):
    context = gather({"CODEOWNERS": "[Docs] @docs # ask @bob\n*.md\n", "a.md": ""}, "ownership")
    assert context.raw("ownership")["codeowners"]["sections"][0]["rules"][0]["owners"] == ["@docs"]
