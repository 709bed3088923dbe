import zipfile

import pytest

from codegenie.cli.main import parse_arguments
from codegenie.gather.errors import CommandError


def test_an_export_replaces_the_last_only_once_it_is_whole(tmp_path, monkeypatch):
    monkeypatch.setenv("CODEGENIE_HOME", str(tmp_path / "home"))
    monkeypatch.setenv("CODEGENIE_OSV_MIRROR", tmp_path.as_uri())
    (export := tmp_path / "PyPI/all.zip").parent.mkdir()
    with zipfile.ZipFile(export, "w") as archive:
        archive.writestr("A.json", "{}")
    whole, options = export.read_bytes(), parse_arguments(["tools", "install", "advisories-pypi"])
    options.run(options)
    export.write_bytes(whole[:10])
    with pytest.raises(CommandError, match="not installed: advisories-pypi"):
        options.run(options)
    assert [file.read_bytes() for file in (tmp_path / "home/advisories").iterdir()] == [whole]
