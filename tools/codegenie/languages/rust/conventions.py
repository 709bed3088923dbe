"""What Rust compiles with no `use` of it."""

from codegenie.languages.references.sources import Sources
from codegenie.sdk.paths import folder_of, join


def find(sources: Sources) -> None:
    for path, text in sources.literals("include"):
        # With `concat!(env!("CARGO_MANIFEST_DIR"), …)` the path starts at the crate.
        places = (join(folder, text.lstrip("/")) for folder in (folder_of(path), sources.package_of(path)))
        sources.refer(path, [place for place in places if place and place in sources.files][:1], "embeds")
    # An `impl` takes effect from any module of the crate, and Cargo builds the crate's programs for its tests.
    for test in sources.tests:
        if test.framework == "cargo":
            sources.refer(test.path, [sources.package_of(test.path)], "shares")
