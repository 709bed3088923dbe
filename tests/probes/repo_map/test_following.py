"""Scripts, Makefiles and conditions are the repository's own text, so none of it may crash or hang a reader."""

from hypothesis import given, settings
from hypothesis import strategies as st

from codegenie.delivery.ci.expressions import Expression, Flag, Open
from codegenie.delivery.scripts.following import Follower
from codegenie_schemas.conditions import Condition, changed

_SHELL = [
    "make ",
    "a",
    ": ",
    "\n",
    "\n\t",
    "$(A)",
    "A = ",
    "%",
    "./a.sh ",
    "cd ",
    "for A in ",
    ";",
    "$@",
    "\\",
    '"',
    "npm run ",
    "$(",
    ")",
    "-C ",
]
_CONDITION = [
    "a",
    "flag",
    "(",
    ")",
    "!",
    "&&",
    "||",
    "==",
    "=~",
    "'x'",
    "/(/",
    "1",
    "null",
    "contains(",
    "fromJSON(",
    ",",
    "'[\"x\"]'",
]


def commands(files, command):
    return [
        (run.depth, " ".join(run.words), run.folder) for run in Follower(files.get).runs(((1, command),), {}, ".", "ci")
    ]


def test_calls_are_followed_with_their_folders_and_arguments():
    files = {
        "sub/Makefile": "OUT = x\nall: dep\n\t@../a.sh $(OUT) \\\n\t  b\ndep:\n\t-npm test\n",
        "a.sh": 'cd "$(dirname "$0")"\ngo build $1 $2\n',
        "sub/package.json": '{"scripts": {"pretest": "tsc", "test": "npm test"}}',
    }
    assert commands(files, "make -C sub OUT=y") == [
        (0, "make -C sub OUT=y", "."),
        (1, "npm test", "sub"),
        (2, "tsc", "sub"),
        (2, "npm test", "sub"),
        (3, "tsc", "sub"),
        (1, "a.sh y b", "sub"),
        (2, "go build y b", "."),
    ]


_SCRIPTS = st.lists(st.sampled_from(_SHELL), min_size=10, max_size=40).map("".join)


@given(st.fixed_dictionaries(dict.fromkeys(("Makefile", "a.sh", "package.json"), _SCRIPTS)))
def test_any_text_is_followed_to_an_end(files):
    assert commands(files, "make; ./a.sh; npm run a")[0] == (0, "make", ".")


@settings(max_examples=200)
@given(st.lists(st.sampled_from(_CONDITION), min_size=1, max_size=7).map(" ".join), st.booleans())
def test_any_text_is_some_condition(text, is_loose):
    values = {"flag": Flag(changed("glob", ["a"]))}
    expression = Expression(text, lambda name: values.get(name, Open()), is_loose=is_loose)
    assert isinstance(expression.condition(), Condition)
