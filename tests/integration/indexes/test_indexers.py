"""The real indexers, on fresh clones with nothing installed or built."""

import json

from codegenie.query import Context
from tests.support.publishing import publish_gather
from tests.support.real_tools import fake_tool, real_tools

WORKSPACE = {
    "package.json": '{"private": true}',
    "base.json": '{"extends": "@tsconfig/not-installed", "compilerOptions": {"optionOfTheFuture": true, "paths": {"~/*": ["${configDir}/src/*"]}}}',
    "rates/package.json": json.dumps({"name": "@acme/rates", "exports": {".": {"types": "./dist/esm/index.d.ts"}}}),
    "rates/src/index.ts": "export function rate(word = 'only in the source') { return 1 }\n".encode("utf-16"),
    "web/tsconfig.json": '{"files": [], "references": [{"path": "./tsconfig.app.json"}]}',
    "web/tsconfig.app.json": '// A comment\n{"extends": "../base.json",}',
    "web/src/tax.ts": "export const tax = () => 2;\n",
    "web/src/main.tsx": "import { rate } from '@acme/rates';\nimport { tax } from '~/tax';\nexport function total() {\n  return rate() + tax();\n}\n",
    "scripts/check.cjs": "const { tax } = require('../web/src/tax');\n",
}


def _uses(context, name):
    raw = context.raw("scip_index")
    defined = {
        row[0] for file in raw["documents"] for row in file["definitions"] if raw["symbols"][row[0]]["name"] == name
    }
    return [(file["path"], *row[1:3]) for file in raw["documents"] for row in file["references"] if row[0] in defined]


def test_a_typescript_workspace_is_linked_without_an_install(gather):
    context, again = (gather(WORKSPACE, "scip_index", tools=real_tools("scip-typescript")) for _ in range(2))
    assert _uses(context, "rate") == [("web/src/main.tsx", 1, 10), ("web/src/main.tsx", 4, 10)]
    assert ("web/src/main.tsx", 4, 19) in _uses(context, "tax")
    assert context.yaml["index_health"]["scip"]["freshness"]["kind"] == "fresh"
    assert context.warnings("scip_index") == []
    assert not context.holds("only in the source")
    assert context.files() == again.files()


def test_a_python_project_is_linked_and_none_of_its_code_runs(gather, tmp_path):
    mark = f"open({str(tmp_path / 'ran')!r}, 'w')\n"
    files = {
        "pyproject.toml": '[project]\nname = "rates"\n',
        "src/rates/__init__.py": "def rate(word='only in the source'):\n    return 1\n",
        "tests/test_rate.py": "from rates import rate\n\nrate()\n",
        ".github/release.py": "",
        **dict.fromkeys(("json.py", "setup.py", "sitecustomize.py"), mark),
    }
    context = gather(files, "scip_index", tools=real_tools("scip-python"))
    assert _uses(context, "rate") == [("tests/test_rate.py", 1, 19), ("tests/test_rate.py", 3, 1)]
    assert context.raw("scip_index")["unindexed"] == []
    assert not context.holds("only in the source")
    assert not context.holds("tree-")
    assert not (tmp_path / "ran").exists()


def test_exported_patterns_lead_to_the_sources_that_tsconfig_names(gather):
    files = {
        "package.json": '{"private": true}',
        "clock/package.json": json.dumps({"name": "clock", "exports": {"./*": "./emitted/zones/*.js"}}),
        "clock/tsconfig.json": '{"compilerOptions": {"rootDir": "code", "outDir": "emitted"}}',
        "clock/code/zones/utc.ts": "export function offset() { return 0 }\n",
        "web/main.ts": "import { offset } from 'clock/utc';\noffset();\n",
    }
    context = gather(files, "scip_index", tools=real_tools("scip-typescript"))
    assert _uses(context, "offset") == [("web/main.ts", 1, 10), ("web/main.ts", 2, 1)]


CRATES = {
    "Cargo.toml": '[workspace]\nmembers = ["till", "shop"]\n[workspace.dependencies]\ntill = {path = "till"}\n',
    "till/Cargo.toml": '[package]\nname = "till"\nedition = "2021"\n',
    "till/src/lib.rs": """pub trait Priced { fn pay(&self) -> i32; }
pub struct Cart;
impl Priced for Cart {
    fn pay(&self) -> i32 { 1 }
}
pub fn open() -> Cart { Cart }
pub fn settle(any: &dyn Priced) -> i32 { any.pay() }
""",
    "shop/Cargo.toml": '[package]\nname = "shop"\nedition = "2021"\n[dependencies]\ntill.workspace = true\n',
    "shop/src/main.rs": """use till::Priced;
fn main() {
    let _ = ("é", till::open().pay());
    println!("{}", till::open().pay());
}
""",
}


def _refs(context, symbol):
    answer = Context(publish_gather(context)).refs(symbol)
    assert answer.confidence.kind == "trusted", answer.confidence
    return sorted((use.file, use.line, use.evidence == "index") for use in answer.results)


def test_a_cargo_workspace_is_linked_and_none_of_its_code_runs(gather, tmp_path):
    files = CRATES | {
        "till/build.rs": f'fn main() {{ std::fs::write("{tmp_path}/ran", "").unwrap(); }}',
        ".cargo/config.toml": f'[build]\nrustc-wrapper = "{tmp_path}/bin/rustc"\n',
        "rust-toolchain.toml": f'[toolchain]\npath = "{tmp_path}"\n',
    }
    (tmp_path / "bin").mkdir()
    fake_tool(tmp_path / "bin/rustc", f"touch {tmp_path}/ran")
    context = gather(files, "scip_index", "symbol_graph", "import_graph", tools=real_tools("rust-analyzer"))
    assert not (tmp_path / "ran").exists()
    assert context.raw("scip_index")["unindexed"] == []
    assert not context.holds("tree-")
    # Without the standard library the indexer cannot expand `println!`, so linking finds that use.
    assert _refs(context, "Cart.pay") == [
        ("shop/src/main.rs", 3, True),
        ("shop/src/main.rs", 4, False),
        ("till/src/lib.rs", 7, True),
    ]


def test_linking_finds_the_uses_that_cross_from_one_project_to_another(gather):
    files = {
        "till/package.json": "{}",
        "till/cart.ts": "export class Cart { pay() {} }\nnew Cart().pay();\n",
        "till/bill.ts": "class Bill { pay() {} }\n[new Bill()].map((bill) => bill.pay());\n",
        "shop/package.json": "{}",
        "shop/main.ts": "import { Cart } from '../till/cart';\nnew Cart().pay();\n",
    }
    context = gather(files, "scip_index", "symbol_graph", "import_graph", tools=real_tools("scip-typescript"))
    assert _refs(context, "Cart.pay") == [("shop/main.ts", 2, False), ("till/cart.ts", 2, True)]
