import pytest

from codegenie.toolbox.errors import InstallError, run_installer


def test_an_installers_colours_are_left_out_of_its_error(tmp_path):
    with pytest.raises(InstallError) as raised:
        run_installer(["sh", "-c", r"printf 'ERROR \033[1;31mno such host\033[0m' >&2; exit 3"], tmp_path, "try again")
    assert raised.value.message == "sh exited with 3: ERROR no such host"
