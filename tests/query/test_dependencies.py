import io
import json
import zipfile

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from codegenie.indexes.osv import Advisory
from codegenie.query import Trusted, UnknownSubject
from codegenie.query.supply.matching import judge, severity_of
from codegenie.query.verbs import verb_named
from tests.support.locks import FORMATS, advisory
from tests.support.repository import as_people_save_it, commit, write_files

PROBES = ("manifests", "dep_graph", "dockerfile", "delivery_graph", "import_graph")
WITH_ADVISORIES = {".codegenie/config.yaml": "advisories: [osv]"}


def codes(answer):
    return sorted({gap.code for gap in getattr(answer.confidence, "gaps", ())})


@pytest.mark.parametrize("name", FORMATS)
def test_every_lockfile_gives_the_chain_and_the_scope(ask, name):
    context, vendor = ask(FORMATS[name], *PROBES), "v/" if name == "composer" else ""
    answer = context.dependency(f"{vendor}leaf")
    (leaf,) = answer.results
    assert (leaf.version, leaf.chain, leaf.scope, leaf.direct) == (
        "1.0.0",
        [vendor + link for link in ("top", "mid", "leaf")],
        "runtime",
        False,
    )
    assert answer.confidence == Trusted()
    assert [found.depth for found in context.consumers(f"{vendor}leaf", depth=0).results] == [3]
    if name != "nuget":
        assert [(found.scope, found.direct) for found in context.dependency(f"{vendor}tool").results] == [("dev", True)]


def workspace(leaf="1.0.0"):
    packages = {
        "": {"workspaces": ["*"]},
        "lib": {"dependencies": {"old": "npm:top@^1"}},
        "web": {"dependencies": {"lib": "*"}},
        "cli": {"devDependencies": {"leaf": "^2"}},
        "node_modules/lib": {"link": True},
        "node_modules/old": {"name": "top", "version": "1.0.0", "dependencies": {"leaf": "^1"}},
        "node_modules/old/node_modules/leaf": {"version": leaf},
        "node_modules/leaf": {"version": "2.0.0"},
    }
    manifests = {
        f"{folder or '.'}/package.json": json.dumps({"name": folder or "root", "version": "1.0.0", **packages[folder]})
        for folder in ("", "lib", "web", "cli")
    }
    return manifests | {"package-lock.json": json.dumps({"lockfileVersion": 3, "packages": packages})}


def test_a_workspaces_packages_pass_on_what_they_ship(ask):
    context = ask(workspace() | {"lib/a.js": "require('old')", "cli/a.js": "require('leaf')"}, *PROBES)
    assert [
        (found.package, found.version, found.chain, found.importers) for found in context.dependency("leaf").results
    ] == [
        ("cli", "2.0.0", ["leaf"], ["cli/a.js"]),
        ("lib", "1.0.0", ["top", "leaf"], []),
        ("web", "1.0.0", ["lib", "top", "leaf"], []),
    ]
    assert context.dependency("old@1.0.0").results[0].importers == ["lib/a.js"]
    assert context.dependency("leaf@3.0.0").results == []
    with pytest.raises(UnknownSubject, match="did you mean leaf"):
        context.dependency("leef")


def test_a_lockfiles_change_affects_only_those_whose_packages_changed(ask, tmp_path):
    base = commit(root := tmp_path / "repo", workspace())
    context = ask(write_files(root, workspace("1.0.1")))

    def packages(*files, **options):
        return sorted(found.name for found in context.blast_radius(files, **options).results if found.kind == "package")

    assert packages(since=base) == ["lib", "root", "web"]
    assert packages("package-lock.json") == ["cli", "lib", "root", "web"]


def test_an_extra_brings_in_only_for_those_who_ask_for_it(ask):
    lock = FORMATS["uv"]["uv.lock"].replace(
        "dependencies = [{name = 'leaf'}]", "optional-dependencies = {x = [{name = 'leaf'}]}"
    )
    lock = lock.replace(
        "name = 'tool'\nversion = '1.0.0'\ndependencies = []",
        "name = 'tool'\nversion = '1.0.0'\ndependencies = [{name = 'mid', extra = ['x']}]",
    )
    (leaf,) = ask(FORMATS["uv"] | {"uv.lock": lock}, *PROBES).dependency("leaf").results
    assert (leaf.chain, leaf.scope) == (["tool", "mid", "leaf"], "dev")


@pytest.mark.parametrize(
    ("steps", "held"),
    [
        ("RUN npm ci", ["leaf", "tool"]),
        ("ENV NODE_ENV=production\nRUN npm ci", ["leaf"]),
        ("RUN npm ci\nFROM nginx\nCOPY --from=0 /app/dist /www", []),
        ("RUN npm ci\nFROM node\nCOPY --from=0 /app/dist .", ["leaf"]),
        ("RUN npm ci\nFROM gcr.io/distroless/nodejs22\nCOPY --from=0 /app /app", ["leaf", "tool"]),
        ("RUN npm ci && npm prune --omit=dev\nFROM node\nCOPY --from=0 /app/node_modules .", ["leaf"]),
        ("RUN npm ci\nFROM alpine", []),
    ],
)
def test_what_a_final_stage_holds(ask, steps, held):
    context = ask(FORMATS["npm 3"] | {"Dockerfile": f"FROM node\nWORKDIR /app\nCOPY . .\n{steps}\n"}, *PROBES)
    assert [name for name in ("leaf", "tool") if context.dependency(name).results[0].images] == held


def test_files_without_a_graph_are_a_gap_only_where_they_could_matter(ask):
    go_mod = "module a.example/m\ngo 1.22\nrequire (\nb.example/x v1.0.0\nb.example/y v1.0.0 // indirect\n)\nreplace b.example/x => b.example/x v1.5.0\n"
    pom = "<project><artifactId>j</artifactId><dependencies><dependency><groupId>g</groupId><artifactId>a</artifactId><version>1.0</version></dependency></dependencies></project>"
    records = {
        f"osv/{name}.json": advisory(name, "Go", f"b.example/{name}", "introduced 0", "fixed 1.2.0") for name in "xy"
    }
    context = ask(FORMATS["npm 3"] | {"go/go.mod": go_mod, "java/pom.xml": pom} | WITH_ADVISORIES | records, *PROBES)
    gaps = {name: codes(context.dependency(name)) for name in ("leaf", "b.example/x", "b.example/y", "g:a", "g:other")}
    assert gaps == {
        "leaf": [],
        "b.example/x": [],
        "b.example/y": ["no_graph"],
        "g:a": ["no_graph"],
        "g:other": ["no_graph"],
    }
    assert [flaw.id for flaw in context.vulnerabilities().results] == ["y"]
    assert codes(context.vulnerabilities()) == ["no_advisories", "no_graph"]
    assert codes(context.vulnerabilities("b.example/y")) == []


def zipped(files):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for name, text in files.items():
            archive.writestr(name, text)
    return buffer.getvalue()


def test_advisories_come_from_files_and_zips_and_cost_a_gather_nothing(ask, gather, tmp_path):
    github = advisory(
        "GHSA-1",
        "npm",
        "leaf",
        "introduced 0",
        "fixed 1.0.1",
        aliases=["CVE-1"],
        database_specific={"severity": "MODERATE"},
    )
    context = ask(FORMATS["npm 3"] | WITH_ADVISORIES, *PROBES)
    assert context.vulnerabilities().confidence.kind == "unavailable"
    for saved in as_people_save_it(github).values():
        write_files(context.root, {"osv/a.json": saved})
        assert [flaw.id for flaw in context.vulnerabilities().results] == ["GHSA-1"]

    other = advisory("OTHER-1", "npm", "leaf", "introduced 1.0.0", "last_affected 1.0.0", aliases=["CVE-1"])
    home = write_files(tmp_path / "home", {"advisories/all.zip": zipped({"a.json": other})})
    answer = context.vulnerabilities("cve-1")
    assert [(flaw.id, flaw.aliases, flaw.severity, flaw.fixed) for flaw in answer.results] == [
        ("GHSA-1", ["CVE-1", "OTHER-1"], "medium", "1.0.1")
    ]
    assert (answer.advisories_date, answer.confidence) == ("2026-02-03", Trusted())
    assert codes(context.vulnerabilities("CVE-2")) == ["advisory_unknown"]
    assert not any(
        name in str(gather(context.root, "manifests", folders={"home": home}).raw("files"))
        for name in ("osv/", "all.zip")
    )

    write_files(context.root, {"osv/b.json": "{", "osv/c.zip": "no zip"})
    assert [gap.path for gap in context.vulnerabilities().confidence.gaps] == ["osv/b.json", "osv/c.zip"]


def record(*events, **fields):
    blank = Advisory("A", [], None, None, [], [], [[event.split() for event in events]] if events else [], False)
    return blank._replace(**fields)


@pytest.mark.parametrize(
    ("ecosystem", "older", "newer"),
    [
        ("npm", "1.0.0-rc.1", "1.0.0"),
        ("npm", "1.9.0", "1.10.0"),
        ("pypi", "1.0", "1.0.post1"),
        ("pypi", "2024.1", "1!0.1"),
        ("go", "v0.0.0-20200101000000-abcdefabcdef", "0.1.0"),
        ("go", "v2.0.0+incompatible", "2.0.1"),
        ("cargo", "0.9.9", "0.10.0"),
        ("maven", "2.0-beta9", "2.0"),
        ("maven", "5.3.9.RELEASE", "5.3.10"),
        ("nuget", "1.0.0.1", "1.0.0.2"),
        ("gem", "7.0.0.rc1", "7.0.0"),
        ("composer", "v1.2.3", "1.2.3.1"),
        ("composer", "2.4.6", "2.4.6-p1"),
    ],
)
def test_versions_are_in_their_ecosystems_order(ecosystem, older, newer):
    flaw = record("introduced 0", f"fixed {newer}")
    assert (judge(ecosystem, older, flaw), judge(ecosystem, newer, flaw)) == ((True, newer), (False, None))


@settings(max_examples=30)
@given(st.sets(st.integers(1, 19), min_size=4, max_size=4).map(sorted), st.permutations(range(4)))
def test_ranges_in_any_order_affect_exactly_what_lies_within_them(bounds, order):
    events = [f"{('introduced', 'fixed')[place % 2]} 1.{bounds[place]}.0" for place in order]
    affected = [minor for minor in range(21) if judge("npm", f"1.{minor}.0", record(*events)).is_affected]
    assert affected == [*range(*bounds[:2]), *range(*bounds[2:])]


def test_what_cannot_be_put_in_order_is_not_called_safe():
    assert judge("composer", "dev-main", record("introduced 0", "fixed 1.0")).is_affected is None
    assert judge("pypi", "1.0", record(has_commit_ranges=True)).is_affected is None
    assert judge("pypi", "1.0", record(versions=["1.0.0"])).is_affected
    assert severity_of(record(vectors=["CVSS:3.1/AV:N/AC:L/PR:N/UI:N/S:U/C:H/I:H/A:H"])) == "critical"


def test_a_distribution_is_found_by_its_modules_name(ask):
    files = {
        "requirements.txt": "PyYAML==6.0\npillow==10.0\npython-dateutil==2.9\n",
        "a.py": "import yaml, PIL, dateutil",
    }
    context = ask(files, *PROBES)
    for name in ("PyYAML", "pillow", "python-dateutil"):
        assert [found.file for found in context.reverse_lookup(name).results] == ["a.py"]


def test_the_sbom_is_exported_from_the_lockfiles(ask):
    context = ask(FORMATS["npm 3"], *PROBES)
    assert context.sbom("mit").total == 4
    document = json.loads(verb_named("sbom").drawings["cyclonedx"](context.sbom()))
    assert document["components"][0] == {
        "type": "library",
        "bom-ref": "pkg:npm/leaf@1.0.0",
        "name": "leaf",
        "purl": "pkg:npm/leaf@1.0.0",
        "version": "1.0.0",
        "licenses": [{"license": {"name": "MIT"}}],
    }
    assert {"ref": "pkg:npm/top@1.0.0", "dependsOn": ["pkg:npm/mid@1.0.0"]} in document["dependencies"]
    assert "compositions" not in document
