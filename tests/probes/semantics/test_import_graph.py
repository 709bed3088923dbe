import re

from hypothesis import given, settings
from hypothesis import strategies as st

from codegenie_schemas.slices.import_graph import ImportGraph
from tests.support.damage import damaged_pieces
from tests.support.imports import empty, imports_of

SAMPLES = {
    "ts": "import { a, type B } from './a'\nexport * from '#b'\nimport(`./x/${a}` + b)\n/** c */ require(d ? '..' : '/e')\n",
    "vue": "<template><p/></template>\n<script lang='ts' src='./a'>import a from '@/a'</script>\n",
    "py": "from .. import (a, b as c)\nimport a.b\nif TYPE_CHECKING: import_module('..a%s' % b, __name__ + '{}'.format(c))\n",
    "go": 'package a\nimport (\n b "a/b"\n "./c"\n `d` )\nfunc f() {}\n',
    "java": "package a.b;\nimport static a.b.C.*;\nclass D<T> { a.b.C c = 'x' + \"y\"; /* z */ }\n",
    "kt": 'package a\nimport a.`b` as c\nexpect fun <T> List<T>.f(a: B) = "${g()}"\n',
    "rs": 'mod a { #[path = "../b.rs"] mod b; use super::{self as c, *}; }\nextern crate self as d; use ::e; $crate::f::g!();\n',
    "package.json": '{"name": "a", "workspaces": ["*"], "exports": {".": ["./a", null]}, "imports": {"#b": "a"}}',
    "tsconfig.json": '{"extends": "a", "include": ["*"], "compilerOptions": {"outDir": "x", "paths": {"@/*": ["*"]}}}',
    "Cargo.toml": '[package]\nname = "a"\nworkspace = ".."\n[dependencies]\ne = { workspace = true, path = "." }\n',
    "go.mod": "module a\nrequire d v1\nreplace d => ../d\n",
}


def test_the_summary_and_the_report(gather):
    files = {
        "a.ts": "import './c'; import 'zod'; import 'fs'",
        "b.ts": "import type {} from './c'; import './gone'",
        "c.ts": "",
    }
    context = gather(files, "import_graph")
    summary = context.yaml["import_graph"]
    assert (summary["files"], summary["edges_by_kind"]) == (3, {"type": 1, "value": 1})
    assert summary["most_imported"] == [{"path": "c.ts", "importers": 2}]
    assert summary["most_used_packages"] == [{"package": "zod", "importers": 1}]
    assert "2 edges among 3 files in typescript" in context.report
    assert "Unresolved: 1 not found" in context.report
    assert context.yaml["index_health"]["import_graph"]["freshness"]["kind"] == "fresh"


def test_a_file_that_cannot_be_read_is_a_gap_in_the_index(gather):
    context = gather(
        {"a.ts": "import './clip'", "clip.ts": b"G@\0\x10\0\0\xb0\r\0\x01\xc1\0\0\0\x01\xf0\0*"}, "import_graph"
    )
    assert context.edges() == {("a.ts", "clip.ts")}
    assert context.warnings("import_graph") == [("binary_file", "clip.ts", None)]
    reason = context.yaml["index_health"]["import_graph"]["freshness"]["reason"]
    assert reason == {"kind": "coverage_gap", "files_indexed": 1, "files_in_repo": 2}


def test_a_language_that_is_not_covered_lowers_the_confidence_by_name(gather):
    some, only = (
        gather(empty(*files), "import_graph").status("import_graph") for files in (["a.py", "a.ml"], ["a.ml"])
    )
    assert (some["confidence"], only["confidence"]) == ("medium", "low")
    assert "ocaml" in some["warnings"][0]["message"]


def test_a_share_counts_only_its_own_files(gather):
    raw = imports_of(gather, {"a/m.ts": "import '../b/m'", "b/m.ts": "import './n'", "b/n.ts": "", "b/x.py": ""}).raw
    summary = ImportGraph.model_validate(raw).within({"a", "a/m.ts"}).summary()
    assert (summary.files, summary.edges, len(summary.languages)) == (1, 1, 1)


def _damaged_file(ending):
    names = [ending] if "." in ending else [f"{stem}.{ending}" for stem in ("a", "b", "lib", "__init__")]
    return st.tuples(st.sampled_from(names), damaged_pieces(re.findall(r"\w+|\W", SAMPLES[ending]), [""]))


@settings(max_examples=12)
@given(st.lists(st.tuples(*map(_damaged_file, SAMPLES)).map(dict), min_size=3, max_size=3))
def test_damaged_files_never_crash_it_and_every_edge_joins_two_files(gather, folders):
    files = {f"d{number}/{name}": text for number, folder in enumerate(folders) for name, text in folder.items()}
    edges = gather(files | {"whole/a.js": "import './b.js'", "whole/b.js": ""}, "import_graph").edges()
    assert ("whole/a.js", "whole/b.js") in edges
    assert all(
        source != target and {source, target} <= files.keys()
        for source, target in edges - {("whole/a.js", "whole/b.js")}
    )
