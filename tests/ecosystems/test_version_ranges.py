import pytest

from codegenie.ecosystems.version_ranges import allows
from codegenie.ecosystems.workspace_globs import members


@pytest.mark.parametrize(
    ("dialect", "constraint", "inside", "outside"),
    [
        ("npm", "^1.2.3", "1.2.3 1.10.0", "1.2.2 2.0.0 1.3.0-rc.1"),
        ("npm", "^0.2.3", "0.2.9", "0.3.0"),
        ("npm", "^0.0.3", "0.0.3", "0.0.4"),
        ("npm", "~1.2", "1.2.9", "1.3.0"),
        ("npm", "1.x || >= 3.1 <4", "1.9.0 3.1.0", "2.0.0 4.0.0"),
        ("npm", "1.2 - 2.3", "1.2.0 2.3.9", "2.4.0"),
        ("npm", ">1.2", "1.3.0", "1.2.9"),
        ("npm", "^1.0.0-rc.2", "1.0.0-rc.10 1.1.0", "1.0.0-rc.1 1.1.0-rc.2"),
        ("cargo", "1.2", "1.9.0+build", "2.0.0"),
        ("cargo", "1.2.*", "1.2.5", "1.3.0"),
        ("cargo", ">=1, <1.5", "1.4.0", "1.5.0"),
        ("composer", "~1.2 | ^3@beta", "v1.9.0 3.1.0.1", "2.0.0"),
        ("composer", ">1.2 !=1.5.0", "1.2.1", "1.2.0 1.5.0"),
        ("helm", ">=1.19-0, <1.30-0", "v1.19.0 v1.27.3-gke.100", "v1.18.9 v1.30.0"),
        ("helm", ">=1.19", "v1.19.0", "v1.27.3-gke.100"),
    ],
)
def test_ranges(dialect, constraint, inside, outside):
    assert all(allows(constraint, version, dialect) is True for version in inside.split())
    assert all(allows(constraint, version, dialect) is False for version in outside.split())


def test_a_tag_or_branch_is_neither_in_nor_out():
    assert [allows("latest", "1.0.0"), allows("^1", "dev-main", "composer")] == [None, None]


def test_member_patterns_start_from_a_root_of_any_name():
    folders = ["[a]", "[a]/x", "[a]/x/y", "[a]/z", "a/x", "shared"]
    assert members("[a]", ["./*/", "!z", "../shared"], folders) == ["[a]/x", "shared"]
