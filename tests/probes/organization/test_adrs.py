import pytest

from tests.support.repository import as_people_save_it


@pytest.fixture
def adrs(gather):
    return lambda files: gather(files, "adrs").raw("adrs")["adrs"]


@pytest.mark.parametrize(
    ("text", "status"),
    [
        ("## Status\n\n<!-- proposed, accepted -->\n**Accepted**, though once rejected\n", "accepted"),
        ("## Status\n\n- [ ] Proposed\n- [x] Accepted\n", "accepted"),
        ("## Status\n\n![status](https://example.com/badge/status-rejected-red)\n", "rejected"),
        ("## Status\n\nDate: 2024-01-01\n\nAccepted\n", "accepted"),
        ("## Status\n\nThis decision has been rejected.\n", "rejected"),
        ("Date: 2024-01-01 | Status: Proposed\n", "proposed"),
        ("Status - Accepted\n", "accepted"),
        ("## Status\n\n| Author | Status |\n|---|---|\n| Team | Draft |\n", "draft"),
        ("## Status\n\nOn 2024-01-02: accepted\n", "accepted"),
        ("## Status\n\nJanuary 5, 2024 - Rejected\n", "rejected"),
        ("## Status\n\nAmends [1. A](0001-a.md)\n\nAccepted\n", "accepted"),
        ("## Status: Rejected\n", "rejected"),
        ("Status\n------\n2024-01-02 ✅ Deprecated\n", "deprecated"),
        ("* Status: proposed\n* Deciders: the team\n", "proposed"),
        ("Status: On hold until May\n", "on hold"),
        ("**Status:** Accepted\n", "accepted"),
        ("**Status**\n\nAccepted\n", "accepted"),
        ("| Status | Draft |\n|---|---|\n| Date | 2024-01-01 |\n", "draft"),
        ("| Date | Status |\n|---|---|\n| 2024-01-01 | Accepted |\n", "accepted"),
        ("## Status\n\n~~Accepted~~ Superceded by ADR-9\n", "superseded"),
        ("## Status\n\nAngenommen\n", "angenommen"),
        ("## Status\n\n## Context\n\nAccepted wisdom.\n", "unknown"),
        ("```\n## Status\nRejected\n```\n## Status quo\n\nBad.\n", "unknown"),
    ],
)
def test_the_status_is_found_however_it_is_written(adrs, text, status):
    assert adrs({"doc/adr/0003-a.md": f"# 3. A\n\n{text}"})[0]["status"] == status


@pytest.mark.parametrize(
    ("path", "text", "expected"),
    [
        ("docs/decisions/0014-a.md", "# Use 2 queues\n", ("ADR-0014", "Use 2 queues")),
        (
            "docs/architecture-decisions/adr007-a.md",
            "---\ntitle: 'ADR007: Use queues'\n---\n",
            ("ADR-0007", "Use queues"),
        ),
        ("adr/ADR-12_a.md", "# ADR 12 - Use `queues`\n", ("ADR-0012", "Use queues")),
        ("adr/0009-a.md", "#\xa09.\xa0Use\xa0queues\n", ("ADR-0009", "Use queues")),
        ("adr/0003-a.markdown", '+++\ntitle = "Use queues"\n+++\n', ("ADR-0003", "Use queues")),
        ("adr/queues.md", "# [ADR-5] Use queues\n", ("ADR-0005", "Use queues")),
        ("adr/0002-queues/README.md", "# 2 queues are enough\n", ("ADR-0002", "2 queues are enough")),
        ("adr/2024-03-09-queues.md", "# Use queues\n", ("ADR-20240309", "Use queues")),
        ("adr/0004-use-a-template.md", "# Use a template\n", ("ADR-0004", "Use a template")),
        ("adr/queues.md", "# Queues\n\nStatus: accepted\n", ("queues", "Queues")),
        (
            "docs/decisions/0001-a.rst",
            "0001 Queues\n###########\n\nStatus\n******\n\nAccepted\n",
            ("ADR-0001", "Queues"),
        ),
        ("adrs/0001-a.adoc", "= 1. Queues\n\n== Status\n\nAccepted\n", ("ADR-0001", "Queues")),
    ],
)
def test_the_id_comes_from_the_number_which_the_title_loses(adrs, path, text, expected):
    assert [(adr["id"], adr["title"]) for adr in adrs({path: text})] == [expected]


MADR = """\
---
status: "superseded by [ADR-0005](0005-new.md)"
date: 2024-05-06
---
# Größere Queues

Supersedes [the first](0001-old.md)
"""


@pytest.mark.parametrize("text", [MADR, *as_people_save_it(MADR).values()])
def test_links_between_records(adrs, text):
    (adr,) = adrs({"pay/docs/adr/0002-a.md": text})
    assert (adr["title"], adr["status"], adr["date"], adr["scope"]) == (
        "Größere Queues",
        "superseded",
        "2024-05-06",
        "pay",
    )
    assert (adr["superseded_by"], adr["supersedes"]) == (["ADR-0005"], ["ADR-0001"])


def test_indexes_templates_and_other_folders_hold_no_record(gather):
    record = "# 1. A\n\n## Status\n\nAccepted\n"
    paths = [
        "adr/README.md",
        "adr/0000-template.md",
        "adr/adr-template.md",
        "docs/decision-trees/1-a.md",
        "quadr/1-a.md",
    ]
    context = gather({**dict.fromkeys(paths, record), "adr/process.md": "# How we decide\n"}, "adrs")
    assert context.status("adrs")["status"] == "skipped"


def test_another_folder_is_read_once_it_is_configured(gather):
    files = {".adr-dir": "design\n", "design/1-a.md": "# A\n"}
    assert gather(files, "adrs").warnings("adrs") == [("undeclared_input", ".adr-dir", None)]
    context = gather({**files, ".codegenie/config.yaml": "adr_folders: [design]"}, "adrs")
    assert (context.warnings("adrs"), context.yaml["organizational"]["adrs"][0]["path"]) == ([], "design/1-a.md")


def test_records_outside_the_usual_folders_are_told_from_other_numbered_pages(adrs):
    record = "# A\n\n## Status\n\nAccepted\n"
    files = {
        ".adr-dir": "meta/log\n",
        "meta/log/0001-a.md": "# A\n",
        "docs/architecture/0002-a.md": record,
        "api/docs/ADR-003-a.md": record,
        "docs/architecture/01-introduction.md": "# Introduction\n",
        "docs/adrenaline.md": record,
        "blog/0004-a.md": record,
    }
    found = [(adr["id"], adr["scope"]) for adr in adrs(files)]
    assert found == [("ADR-0001", "."), ("ADR-0002", "."), ("ADR-0003", "api")]
