import json
import threading
from pathlib import Path

import pytest

from codegenie.query import Context, NoContext, Trusted, UnknownSubject
from codegenie.query.store import build, cache
from tests.support.publishing import publish_gather
from tests.support.repository import write_files

FILES = {"a.js": "", "importer.js": "import './a.js'"}


def importers(context):
    return [each.file for each in context.reverse_lookup("a.js").results]


def indexes():
    return cache.kept(r".*\.sqlite")


def test_equal_contexts_share_one_index(ask):
    first, second = (ask(FILES | {".codegenie/config.yaml": "repo_id: same"}, "import_graph") for _ in range(2))
    assert importers(first) == importers(second) == ["importer.js"]
    assert len(indexes()) == 1


@pytest.mark.parametrize(
    "damage",
    [lambda data: b"", lambda data: data[: len(data) // 2], lambda data: data.replace(b"importer.js", b"impostor.js")],
    ids=["emptied", "cut", "altered"],
)
def test_a_damaged_cache_is_made_again(ask, damage):
    root = ask(FILES, "import_graph").root
    importers(Context(root))
    importers(running := Context(root))
    for file in cache.kept():
        file.write_bytes(damage(file.read_bytes()))
    for context in (running, Context(root)):
        assert (importers(context), context.summary().confidence) == (["importer.js"], Trusted())


def test_an_edit_replaces_only_the_parts_that_read_it(gather, monkeypatch, tmp_path):
    root = write_files(tmp_path / "repo", FILES | {"CODEOWNERS": "* @all"})
    context = Context(publish_gather(gather(root)))
    before, filled = context.import_graph(), []
    insert = build._insert
    monkeypatch.setattr(build, "_insert", lambda db, table, rows: (filled.append(table), insert(db, table, rows)))

    write_files(root, {"importer.js": "import './a.js' // A comment."})
    publish_gather(gather(root))
    assert importers(context) == ["importer.js"] and set(filled) == {"digests"}

    write_files(root, {"importer.js": ""})
    publish_gather(gather(root))
    assert importers(context) == [] and "imports" in filled and "owners" not in filled
    assert before.reverse_lookup("a.js").total == 1 and len(indexes()) == 1


def test_a_strangers_files_are_never_evicted(ask, monkeypatch, tmp_path):
    monkeypatch.setattr(cache, "MOST_FILES", 1)
    theirs = write_files(tmp_path / "cache/queries", {f"{number}.sql": "" for number in range(3)})
    importers(ask(FILES, "import_graph"))
    assert sorted(file.name for file in theirs.iterdir()) == ["0.sql", "1.sql", "2.sql"]


def test_the_cache_is_bounded_and_optional(ask, monkeypatch, tmp_path):
    monkeypatch.setattr(cache, "MOST_FILES", 4)
    for number in range(4):
        importers(context := ask(FILES | {f"{number}.js": ""}, "import_graph"))
    assert len(cache.kept()) == 4
    monkeypatch.setenv("CODEGENIE_CACHE", str(context.root / "a.js/cache"))
    assert importers(Context(context.root)) == ["importer.js"]


def test_a_gather_that_lands_during_the_read_is_not_mixed_in(gather, monkeypatch):
    old, new = gather(FILES, "import_graph"), gather({"a.js": "", "other.js": "import './a.js'"}, "import_graph")
    out, read_bytes = publish_gather(old), Path.read_bytes

    def read_then_gather(path):
        content = read_bytes(path)
        if path.name == "files.json":
            monkeypatch.setattr(Path, "read_bytes", read_bytes)
            publish_gather(new, out)
        return content

    monkeypatch.setattr(Path, "read_bytes", read_then_gather)
    context = Context(out)
    assert (importers(context), context.summary().confidence) == (["other.js"], Trusted())


def test_threads_share_a_context(ask):
    context, answers = ask(FILES, "import_graph"), []
    threads = [threading.Thread(target=lambda: answers.append(importers(context))) for _ in range(6)]
    for action in (threading.Thread.start, threading.Thread.join):
        list(map(action, threads))
    assert answers == [["importer.js"]] * 6


@pytest.mark.parametrize("name", ["import-graph.json", "files.json", "envelope.json"])
def test_a_damaged_context_names_its_file(ask, name):
    context = ask(FILES, "import_graph")
    (context.root / ".codegenie/context/raw" / name).write_text('{"edges": 1')
    with pytest.raises(NoContext, match=name):
        importers(context)


def test_fields_of_a_later_release_are_ignored(gather):
    gathered = gather(FILES, "import_graph")
    edges = [edge | {"later": 1} for edge in gathered.raw("import_graph")["edges"]]
    write_files(gathered.folder, {"raw/import-graph.json": json.dumps(gathered.raw("import_graph") | {"edges": edges})})
    assert importers(Context(publish_gather(gathered))) == ["importer.js"]


def test_a_target_minds_only_its_own_files(gather):
    gathered = gather({"app/a.js": "", "app/b.js": "import './a.js'"}, "import_graph")
    envelope = gathered.raw("envelope")
    envelope["target"] = {"name": "app", "path": "app", "label": None, "owners": [], "files": 2, "dependencies": {}}
    (gathered.folder / "raw/envelope.json").write_text(json.dumps(envelope))
    out = publish_gather(gathered)
    (out / "targets/app").mkdir(parents=True)
    (out / "raw").rename(out / "targets/app/raw")
    (out / "monorepo-context.yaml").write_text("targets: [{name: app, path: app, context: targets/app}]")

    context = Context(out, target="app")
    write_files(gathered.root, {"other/c.js": ""})
    assert context.reverse_lookup("app/a.js").confidence == Trusted()
    assert "outside the target app" in context.blast_radius("app/a.js").confidence.reason
    write_files(gathered.root, {"app/c.js": ""})
    assert "added app/c.js)" in context.reverse_lookup("app/a.js").confidence.reason
    with pytest.raises(UnknownSubject, match="did you mean app"):
        Context(out, target="appp").summary()
