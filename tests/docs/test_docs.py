import re
import shlex

import pytest

from codegenie.cli.main import parse_arguments
from tests.docs import command_reference, rule_reference
from tests.support.declarations import CHECKOUT

PAGES = [CHECKOUT / "README.md", *sorted((CHECKOUT / "docs").rglob("*.md"))]


def test_the_rule_reference_is_current(golden):
    golden(CHECKOUT / "docs/rules.md", rule_reference.render())


def test_the_command_reference_is_current(golden):
    golden(CHECKOUT / "docs/reference.md", command_reference.render())


def anchors(page):
    headings = re.findall(r"^#+ (.*)", page.read_text(), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    prose = re.sub(r"(?s)```.*?```|`[^`\n]*`", "", page.read_text())
    for target, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", prose):
        linked = page.parent / target if target else page
        assert linked.exists() and (not anchor or anchor in anchors(linked)), f"{target}#{anchor}"


def test_the_readme_links_every_page():
    index = PAGES[0].read_text() + (CHECKOUT / "docs/probes.md").read_text()
    assert [page.name for page in PAGES[1:] if f"{page.name})" not in index] == []


def test_every_command_shown_is_one_that_the_cli_takes():
    files = [*PAGES, *(CHECKOUT / "docs/ci").iterdir()]
    shown = [
        line
        for file in files
        for line in re.findall(r"^[ $-]*(?:run: )?codegenie (\w[^\n]*)", file.read_text(), re.MULTILINE)
    ]
    commands = [re.split(r" (?:#|\||>)", line)[0] for line in shown if "[" not in line]
    assert len(commands) > 15
    for command in commands:
        assert parse_arguments(shlex.split(command)).command == command.split()[0]


def test_the_readme_shows_the_smoke_modules_lines():
    readme = PAGES[0].read_text()
    for name in ("MODULE.bazel", "BUILD.bazel"):
        statements = re.findall(
            r"^(?:bazel_dep|codegenie|use_repo|load|repo_context).*",
            (CHECKOUT / "tests/e2e/smoke" / name).read_text(),
            re.MULTILINE,
        )
        assert statements and all(statement in readme for statement in statements)
