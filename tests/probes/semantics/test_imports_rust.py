from tests.support.imports import empty, imports_of

MANIFEST = {"Cargo.toml": '[package]\nname = "my-app"\nedition = "2021"\n'}


def test_where_modules_lie(gather):
    library = r"""
mod r#type; mod folder; mod gone;
mod inline { fn f<'a>(c: char) { '}'; } pub mod deep; }
#[path = "other/place.rs"] mod moved;
#[cfg_attr(unix, path = "unix.rs")]
#[cfg_attr(windows, path = "windows.rs")]
mod sys;
cfg_net! { mod net; }
/* /* nested */ mod no; */ const A: &str = r#"" mod no; "#; const B: &str = include_str!("../README.md");
"""
    expected = {
        f"src/{name}.rs" for name in ("type", "folder/mod", "inline/deep", "unix", "windows", "net", "other/place")
    }
    files = MANIFEST | empty(*expected, "README.md", "src/no.rs", "src/other/child.rs")
    graph = imports_of(gather, files | {"src/lib.rs": library, "src/other/place.rs": "mod child;"})
    assert graph.of("src/lib.rs") == expected | {"README.md"}
    assert graph.of("src/other/place.rs") == {"src/other/child.rs"}
    assert graph.unresolved("src/lib.rs") == {"gone": "not_found"}


def test_a_path_leads_to_its_innermost_module(gather):
    code = """use crate::{a::{self as first, b::{Item, other}}, Root};
use std::fmt;
fn f() -> fmt::Result { first::c::run(); crate::short::run(); u8::MAX; Kind::A }
mod tests { use super::*; use super::super::d::*; use Kind::*; fn f() { e::run() } }
"""
    files = {
        "src/lib.rs": "mod a; mod d; mod m; mod fmt; pub use a::long as short;",
        "src/a.rs": "pub mod b; pub mod c; pub mod long;",
        "src/d.rs": "pub mod e; pub use crate::m::*;",
        "src/m.rs": code,
    }
    graph = imports_of(
        gather, MANIFEST | files | empty(*(f"src/{name}.rs" for name in ("a/b", "a/c", "a/long", "d/e", "fmt")))
    )
    lines = {path[4:-3]: line for path, line in graph.lines("src/m.rs").items()}
    assert lines == {"lib": 1, "a": 1, "a/b": 1, "a/c": 3, "a/long": 3, "d": 4, "d/e": 4}
    assert (graph.packages("src/m.rs"), graph.packages("src/m.rs", standard=True), graph.raw["unresolved"]) == (
        set(),
        {"std"},
        [],
    )


def test_workspace_crates_and_third_parties(gather):
    files = {
        "Cargo.toml": '[workspace.dependencies]\nmy-core = { path = "core" }\n',
        "core/Cargo.toml": '[package]\nname = "my-core"\nedition = "2021"\n[lib]\nname = "kernel"\npath = "root.rs"\n',
        "core/root.rs": "pub mod io;",
        "app/Cargo.toml": '[package]\nname = "my-app"\nedition = "2021"\n[dependencies]\nmy-core.workspace = true\n'
        'json = { package = "serde-json", version = "1" }\n',
        "app/src/bin/tool/main.rs": "mod own; use kernel::io::Read; fn main() { my_app::run(); json::from_str(); crate::own::f() }",
        "app/tests/it.rs": "mod common;",
    }
    graph = imports_of(
        gather, files | empty("core/io.rs", "app/src/lib.rs", "app/src/bin/tool/own.rs", "app/tests/common/mod.rs")
    )
    assert graph.of("app/src/bin/tool/main.rs") == {"core/io.rs", "app/src/lib.rs", "app/src/bin/tool/own.rs"}
    assert graph.packages("app/src/bin/tool/main.rs") == {"serde-json"}
    assert graph.of("app/tests/it.rs") == {"app/tests/common/mod.rs"}


def test_in_the_2015_edition_a_use_starts_at_the_root(gather):
    files = {
        "Cargo.toml": '[package]\nname = "old"\n',
        "src/lib.rs": "mod a; mod b;",
        "src/a.rs": "use b::B;",
        "src/b.rs": "",
    }
    assert imports_of(gather, files).of("src/a.rs") == {"src/b.rs"}


def test_a_file_that_no_mod_names_is_placed_by_its_path(gather):
    files = {"src/lib.rs": "mod a;", "src/a.rs": "", "src/stray.rs": "use crate::a::A;"}
    assert imports_of(gather, MANIFEST | files).of("src/stray.rs") == {"src/a.rs"}


def test_a_conditional_path_leaves_the_usual_file_too(gather):
    code = '#[cfg_attr(windows, path = "w.rs")] mod a;\n#[path = "x.rs"] mod b;\n'
    files = {"src/lib.rs": code} | dict.fromkeys(("src/a.rs", "src/b.rs", "src/w.rs", "src/x.rs"), "")
    assert imports_of(gather, files).of("src/lib.rs") == {"src/a.rs", "src/w.rs", "src/x.rs"}
