import re
import shutil

from codegenie.cli.main import parse_arguments
from tests.support.declarations import CHECKOUT
from tests.support.repository import commit


def sample(language):
    return re.search(rf"(?s)```{language}\n(.*?)```", (CHECKOUT / "README.md").read_text())[1].splitlines()


def test_the_samples_are_what_the_fixture_gives(gather, tmp_path, capsys, monkeypatch):
    root = shutil.copytree(CHECKOUT / "tests/fixtures/monorepo-pnpm", tmp_path / "shop")
    commit(root)
    context = gather(root)
    assert set(sample("yaml")[1:]) <= set((context.folder / "repo-context.yaml").read_text().splitlines())

    monkeypatch.chdir(root)
    monkeypatch.setenv("CODEGENIE_CACHE", str(tmp_path / "cache"))
    options = parse_arguments(
        ["query", "blast-radius", "packages/money/src/round.ts", "--context", str(context.folder)]
    )
    assert options.run(options) == 0
    assert set(sample("text")) <= set(capsys.readouterr().out.splitlines())
