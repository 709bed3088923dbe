from argparse import ArgumentParser

import pytest

from codegenie.gather.errors import CommandError, Exit
from codegenie.gather.inputs import image
from codegenie.gather.request import Request
from tests.support.images import ImageOf
from tests.support.real_tools import fake_tool
from tests.support.repository import write_files

# Builds nothing, but answers as podman does, and as docker does with a builder in a container. It logs each command.
BUILDER = """echo "$1" >>"$0.log"
case "$1 $2 $3 $4" in
  "buildx build --load --tag") read -r id <"$7"; echo "$id" >"$0.$5" ;;
  "image inspect "*) read -r id <"$0.$5" && echo "$id" ;;
  "build --format "*) while [ "$1" != --iidfile ]; do shift; done; read -r id <"$4"; echo "$id" >"$2" ;;
  save*) echo "$4" >"$3" ;;
esac"""


@pytest.fixture
def extend(tmp_path, monkeypatch):
    (tmp_path / "bin").mkdir()
    monkeypatch.setenv("CODEGENIE_CACHE", str(tmp_path / "cache"))
    monkeypatch.delenv("CODEGENIE_TOOLS", raising=False)
    monkeypatch.setenv("PATH", str(tmp_path / "bin"))
    monkeypatch.chdir(write_files(tmp_path / "repo", {"Dockerfile": "one\n", "image.tar": ""}))

    def run(line):
        parser, request = ArgumentParser(), Request(tmp_path / "repo")
        parser.add_argument("--profile")
        image.add_arguments(parser)
        image.extend(request, parser.parse_args(line.split()))
        return request

    return run


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("--image shop:latest", "neither a file nor an OCI layout"),
        ("--image .", "neither a file nor an OCI layout"),
        ("--image image.tar --trace", "--trace needs --profile full"),
        ("--profile full --trace", "--trace needs --image or --build-image"),
        ("--dockerfile Dockerfile", "--dockerfile needs --build-image"),
        ("--profile full --sbom gone.json", "not a file"),
    ],
)
def test_options_that_cannot_work_are_refused(extend, line, message):
    with pytest.raises(CommandError, match=message) as raised:
        extend(line)
    assert raised.value.exit_code == Exit.BAD_ARGUMENTS


def test_an_image_alone_is_not_run(extend):
    assert extend("--profile full --image image.tar").attributes == {}
    assert extend("--profile full --image image.tar --trace").attributes == {"trace": True}


def test_a_layout_that_links_to_its_blobs_is_read(extend, gather, tmp_path):
    built = ImageOf({"a": ""})
    layout = built.layout(tmp_path)
    for blob in list(layout.glob("blobs/*/*")):
        blob.symlink_to(blob.rename(tmp_path / f"{blob.name}.out"))
    folders = dict(extend(f"--image {layout}").folders)
    assert gather({"a": ""}, "certificate", folders=folders).raw("certificate")["image"]["image"]["id"] == built.id


@pytest.mark.parametrize("builder", ["docker", "podman"])
def test_an_image_is_saved_again_only_when_it_changed(extend, tmp_path, builder):
    fake_tool(tmp_path / "bin" / builder, BUILDER)
    saved = []
    for text in ("one\n", "one\n", "two\n"):
        (tmp_path / "repo/Dockerfile").write_text(text)
        saved.append(dict(extend("--build-image").folders)["image"].read_text())
    assert saved == ["one\n", "one\n", "two\n"]
    assert (tmp_path / f"bin/{builder}.log").read_text().split().count("save") == 2


def test_a_missing_or_failing_builder_makes_no_context(extend, tmp_path):
    with pytest.raises(CommandError, match="needs buildah, podman or docker"):
        extend("--build-image")
    fake_tool(tmp_path / "bin/docker", '[ "$1" = --version ] || { echo no daemon; exit 1; }')
    with pytest.raises(CommandError, match="exited with 1:\n  no daemon") as raised:
        extend("--build-image")
    assert raised.value.exit_code == Exit.NO_CONTEXT
