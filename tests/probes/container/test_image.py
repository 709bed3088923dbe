import gzip
import json
import tempfile
from pathlib import Path

import pytest
import zstandard
from hypothesis import given, settings
from hypothesis import strategies as st

from codegenie import sdk
from codegenie.delivery.images import image_files
from codegenie.delivery.images.image_files import File, ImageFiles
from codegenie.delivery.images.image_layout import host_platform, open_image
from probes.container.runtime_trace.rootfs import RootFileSystem
from tests.support.images import HardLink, ImageOf, blob, tar_of
from tests.support.repository import Link, write_files


def opened(location):
    """As a Bazel target gives it: one file, or one folder."""
    return open_image([sdk.SourceFile("@image/app", "given", str(location), "image")])


def contents(location):
    with opened(location) as image:
        tree = ImageFiles(image, lambda _path, _size, content: content.read().decode())
    return {path: node.content for path, node in tree.walk() if isinstance(node, File)}


def test_every_form_of_an_image_is_the_same_image(tmp_path):
    image = ImageOf({"a": "1"}, {"./b/c": "2"})
    archives = {
        "oci.tar": tar_of(image.oci_files()),
        "oci.tar.gz": gzip.compress(tar_of({f"./{name}": data for name, data in image.oci_files().items()})),
        "docker.tar": tar_of(image.docker_files()),
        "zstd.tar": tar_of(image.docker_files() | {"0/layer.tar": zstandard.compress(image.layers[0])}),
        "linked.tar": tar_of(
            image.docker_files() | {"shared.tar": image.layers[0], "0/layer.tar": Link("../shared.tar")}
        ),
    }
    write_files(tmp_path, archives)
    for location in (image.layout(tmp_path), *(tmp_path / name for name in archives)):
        with opened(location) as found:
            assert (found.identity.id, contents(location)) == (image.id, {"/a": "1", "/b/c": "2"})


def test_this_machines_platform_is_chosen_from_a_nested_index(tmp_path):
    files, images = (
        {},
        [ImageOf({"a": name}, platform=name) for name in ("unknown/unknown", "linux/s390x", host_platform())],
    )
    inner = json.dumps({"manifests": [image.manifest(files) | {"platform": image.platform} for image in images]})
    files["index.json"] = json.dumps({"manifests": [blob(files, "index.v1+json", inner.encode())]})
    assert contents(write_files(tmp_path, files)) == {"/a": host_platform()}


@pytest.mark.parametrize(
    ("upper", "expected"),
    [
        ({"d/.wh.a": ""}, {"/d/e/b": "0"}),
        ({".wh.d": ""}, {}),
        ({"d/.wh..wh..opq": "", "d/e/new": "1"}, {"/d/e/new": "1"}),
        ({"d/e/new": "1", "d/.wh..wh..opq": ""}, {"/d/e/new": "1"}),
        ({"d/a": "1", "d/.wh.a": ""}, {"/d/a": "1", "/d/e/b": "0"}),
        ({"d/": ""}, {"/d/a": "0", "/d/e/b": "0"}),
        ({"d": "1"}, {"/d": "1"}),
        ({"d/a/": "", "d/a/x": "1"}, {"/d/a/x": "1", "/d/e/b": "0"}),
        ({"link/b": "1"}, {"/d/a": "0", "/d/e/b": "1"}),
        ({"same": HardLink("d/a"), "d/a": "1"}, {"/same": "0", "/d/a": "1", "/d/e/b": "0"}),
    ],
)
def test_a_layer_changes_those_below_it(tmp_path, upper, expected):
    assert contents(ImageOf({"d/a": "0", "d/e/b": "0", "link": Link("/d/e")}, upper).layout(tmp_path)) == expected


_PLACES = [
    "a",
    "b",
    "a/b",
    "a/a",
    "b/a",
    "..",
    "../../outside",
    "../../outside/a",
    "OUTSIDE",
    "OUTSIDE/a",
    "etc",
    "proc",
]
_ENTRIES = st.tuples(
    st.sampled_from([*_PLACES, "a/.wh.a", ".wh...", "b/.wh..wh..opq", "etc/hosts"]),
    st.sampled_from([str, Link, HardLink]),
    st.sampled_from(_PLACES),
)


@settings(max_examples=40)
@given(st.lists(st.lists(_ENTRIES, min_size=3, max_size=6), min_size=2, max_size=2))
def test_no_layer_reads_or_writes_outside_the_target(tmp_path, drawn):
    outside, base = write_files(tmp_path / "outside", {"a": "kept"}), Path(tempfile.mkdtemp(dir=tmp_path))

    def placed(path):
        return path.replace("OUTSIDE", str(outside))

    layers = [[(placed(name), kind(placed(target))) for name, kind, target in layer] for layer in drawn]
    try:
        with opened(ImageOf(*layers).layout(base)) as image:
            RootFileSystem(image, base / "store").copy_to(base / "root")
    except sdk.InputError as error:
        assert "loop of links" in error.message
    else:
        assert len(list(base.iterdir())) == 3
        assert not any(file.read_text() == "kept" for file in (base / "store").iterdir())
    assert {path.name: path.read_text() for path in outside.iterdir()} == {"a": "kept"}


IMAGE = ImageOf({"a": "x" * 5000})


@pytest.mark.parametrize(
    ("archive", "cause"),
    [
        (b"text", "no tar archive"),
        (tar_of({"a": ""}), "no OCI layout"),
        (tar_of(IMAGE.docker_files())[:5000], "cut short"),
        (tar_of(IMAGE.docker_files() | {"0/layer.tar": tar_of({"a": "y"})}), "digest"),
        (tar_of(IMAGE.docker_files() | {"0/layer.tar": gzip.compress(IMAGE.layers[0])[:-20]}), "cut short"),
        (tar_of(IMAGE.docker_files() | {"0/layer.tar": b"\x28\xb5\x2f\xfd" + b"\xff" * 20}), "damaged"),
        (tar_of(IMAGE.docker_files() | {"0/layer.tar": Link("gone")}), "leads to no file"),
        (tar_of(IMAGE.docker_files() | {"config.json": "{"}), "no JSON"),
        (tar_of(IMAGE.docker_files() | {"config.json": "{}"}), "disagree"),
        (tar_of(IMAGE.docker_files() | {"manifest.json": "[{}, {}]"}), "Several"),
        (tar_of({"index.json": '{"manifests": [{"digest": "sha256:../../a"}]}'}), "lacks a blob"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_bad_image_is_refused_with_its_cause(tmp_path, archive, cause):
    (tmp_path / "image.tar").write_bytes(archive)
    with pytest.raises(sdk.InputError, match=cause):
        contents(tmp_path / "image.tar")


def test_an_image_that_unpacks_to_too_much_is_refused(tmp_path, monkeypatch):
    monkeypatch.setattr(image_files, "MOST_BYTES", 15_000)
    with pytest.raises(sdk.InputError, match="more than"):
        contents(ImageOf({"a": "x"}, {"b": "x"}).layout(tmp_path))


@pytest.mark.parametrize(
    ("config", "layer"),
    [
        ("application/vnd.oci.empty.v1+json", "application/spdx+json"),
        ("application/vnd.oci.image.config.v1+json", "application/vnd.dev.cosign.simplesigning.v1+json"),
    ],
    ids=["sbom", "signature"],
)
def test_what_is_attached_to_an_image_is_no_second_image(gather, tmp_path, config, layer):
    image = ImageOf({"a": ""})
    files = image.oci_files()
    empty = blob(files, "config.v1+json", b"{}")
    artifact = {"config": empty | {"mediaType": config}, "layers": [empty | {"mediaType": layer}]}
    attached = blob(files, "manifest.v1+json", json.dumps(artifact).encode())
    referrers = blob(files, "index.v1+json", json.dumps({"manifests": [attached]}).encode())
    files["index.json"] = json.dumps({"manifests": [attached, referrers, image.manifest(files)]})
    context = gather({"a": ""}, "certificate", folders={"image": write_files(tmp_path / "layout", files)})
    assert context.raw("certificate")["image"]["image"]["id"] == image.id
