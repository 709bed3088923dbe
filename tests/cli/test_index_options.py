from argparse import Namespace

import pytest

from codegenie.gather.errors import CommandError, Exit
from codegenie.gather.inputs.indexes import extend
from codegenie.gather.request import Request
from codegenie.sources.listing import list_files
from tests.support.repository import write_files


def test_indexes_of_one_name_stay_apart(tmp_path):
    names = ["repo/web/index.scip", "a@b/index.scip", "c/index.scip"]
    write_files(tmp_path, dict.fromkeys(names, ""))
    request = Request(tmp_path / "repo")
    indexes = [f"scip:{tmp_path / name}@abcdef{number}" for number, name in enumerate(names)]
    extend(request, Namespace(index=indexes, consumer_index=[f"acme/web={tmp_path / names[2]}"]))
    groups = list_files(request.root, request.folders).groups
    paths = ["@scip/web/index.scip", "@scip/index.scip", "@scip/3/index.scip"]
    assert [entry.path for entry in groups["scip"]] == paths
    assert request.attributes["index_commits"] == {path: f"scip@abcdef{number}" for number, path in enumerate(paths)}
    assert [entry.path for entry in groups["consumers"]] == ["@consumers/acme/web/index.scip"]


@pytest.mark.parametrize(
    ("index", "consumer", "cause"),
    [
        (["scip:index.scip"], [], "not understood"),
        (["lsif:index.scip@abcdef0"], [], "not understood"),
        (["scip:index.scip@--all"], [], "not understood"),
        (["scip:nowhere.scip@abcdef0"], [], "nowhere.scip, which is not a file"),
        ([], ["../web=index.scip"], "not understood"),
    ],
)
def test_a_bad_option_names_its_cause(tmp_path, index, consumer, cause):
    with pytest.raises(CommandError) as caught:
        extend(Request(tmp_path), Namespace(index=index, consumer_index=consumer))
    assert caught.value.exit_code == Exit.BAD_ARGUMENTS
    assert cause in caught.value.message
