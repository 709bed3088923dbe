import pytest
from markdown_it import MarkdownIt

from codegenie.aggregate.markdown import Code, Page

HOSTILE = [
    "a | b \\| c",
    "[x](https://example.com) ![y](z)",
    "<img src=x> &amp;",
    "`a` ``b`` *c* _d_ ~~e~~",
    "a\n# heading\x1b[31m",
    "# heading",
    "snake_case_name",
]
STRUCTURE = {"text", "code_inline"}


@pytest.mark.parametrize("kind", [str, Code])
@pytest.mark.parametrize("text", HOSTILE)
def test_a_repositorys_text_stays_text(kind, text):
    page = Page()
    page.heading(kind(text))
    page.bullets([kind(text)])
    page.table(["A", "B"], [(kind(text), "last")])
    tokens = MarkdownIt("commonmark").enable(["table", "strikethrough"]).parse(page.render())
    inlines = [token.children for token in tokens if token.type == "inline"]
    assert {child.type for children in inlines for child in children} <= STRUCTURE
    shown = text.replace("\n", " ").replace("\x1b", " ")
    assert ["".join(child.content for child in children) for children in inlines] == [
        shown,
        shown,
        "A",
        "B",
        shown,
        "last",
    ]


def test_a_long_table_is_cut_and_an_empty_column_dropped():
    page = Page()
    page.table(["Name", "Empty"], [(f"row {n}", None) for n in range(25)])
    assert "Empty" not in page.render()
    assert page.render().endswith("| row 19 |\n\nAnd 5 more, in `raw/`.\n")
