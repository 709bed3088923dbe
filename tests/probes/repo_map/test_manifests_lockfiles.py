import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.support.manifests import LOCKED_PROJECTS, by_path, lock_state, locked, package_json
from tests.support.repository import as_people_save_it

FORMATS = list(LOCKED_PROJECTS)


def side_by_side(change=lambda name, text: text):
    return {f"{kind}/{name}": change(name, text) for kind in FORMATS for name, text in LOCKED_PROJECTS[kind].items()}


def states(context):
    return {kind: lock_state(context, f"{kind}/{next(iter(LOCKED_PROJECTS[kind]))}") for kind in FORMATS}


def with_manifests_edited(old, new):
    manifests = {next(iter(files)) for files in LOCKED_PROJECTS.values()}
    return side_by_side(
        lambda name, text: text.replace(old, new).replace(old.title(), new) if name in manifests else text
    )


def test_every_lockfile_gives_third_parties_under_their_real_names(gather):
    context = gather(side_by_side(), "manifests")
    found = {path.partition("/")[0]: locked(context, path) for path in by_path(context, "lockfiles")}
    assert found.pop("composer") == ["acme/deep 2.0.0", "acme/left 1.4.0"]
    assert found.pop("gradle") == ["acme:deep 2.0.0", "acme:left 1.4.0"]
    others = set(FORMATS) - {"composer", "gradle", "go", "pip-compile"}
    assert found == {kind: ["deep 2.0.0", "left 1.4.0"] for kind in others}
    assert states(context) == dict.fromkeys(FORMATS, "agrees")
    assert context.warnings("manifests") == []


def test_a_raised_constraint_disagrees(gather):
    found = states(gather(with_manifests_edited("1.2.0", "1.5.0"), "manifests"))
    assert (found.pop("gradle"), found.pop("composer")) == ("agrees", ["acme/left"])
    assert found == {kind: ["left"] for kind in found}


def test_an_added_dependency_disagrees_and_so_does_a_removed_one_where_the_lockfile_shows_it(gather):
    context = gather(with_manifests_edited("left", "right"), "manifests")
    found = states(context)
    assert all(names[-1].endswith("right") for names in found.values())
    sees_removal = {kind for kind, names in found.items() if "left" in names}
    assert sees_removal == {"npm-3", "pnpm-5", "pnpm-6", "pnpm-9", "yarn-berry", "bun", "uv", "cargo", "bundler"}
    assert "`cargo/Cargo.lock` disagrees with `cargo/Cargo.toml` on `left`, `right`" in context.report


@pytest.mark.parametrize("variant", as_people_save_it(""))
def test_every_format_as_people_save_it(gather, variant):
    saved = gather(side_by_side(lambda _, text: as_people_save_it(text)[variant]), "manifests")
    assert saved.raw("manifests") == gather(side_by_side(), "manifests").raw("manifests")


def test_a_merge_conflict_is_a_warning_for_every_lockfile(gather):
    lockfiles = {list(files)[1] for files in LOCKED_PROJECTS.values()}
    files = side_by_side(
        lambda name, text: f"<<<<<<< HEAD\n{text}=======\n>>>>>>> theirs\n" if name in lockfiles else text
    )
    context = gather(files, "manifests")
    assert {path for _, path, _ in context.warnings("manifests")} == {
        p for p in files if p.partition("/")[2] in lockfiles
    }
    assert {kind for kind, state in states(context).items() if state != "unreadable"} == {"pip-compile"}


def _cut_into(text):
    pieces = st.sampled_from(["", "[]", "{}", "null", '"', "(", "\n", "7", "@", ":", "${x}"])
    return st.builds(
        lambda start, piece, length: text[:start] + piece + text[start + length :],
        st.sampled_from(range(len(text))),
        pieces,
        st.sampled_from([0, 1, 3, 12, 1000]),
    )


@settings(max_examples=15)
@given(st.fixed_dictionaries({path: _cut_into(text) for path, text in side_by_side().items()}))
def test_damage_is_never_a_crash(gather, files):
    context = gather(files, "manifests", "dep_graph", "build_system")  # The fixture fails on any crash.
    assert by_path(context)


def test_missing_binary_and_competing_lockfiles(gather):
    manifest = package_json(dependencies={"left": "1"})
    files = {
        "none/package.json": manifest,
        "binary/package.json": manifest,
        "binary/bun.lockb": b"\0\1",
        "two/package.json": manifest,
        "two/yarn.lock": 'left@1:\n  version "1.0.0"\n',
        "two/package-lock.json": "{}",
    }
    context = gather(files, "manifests")
    assert [(each["manager"], each["lock"]["kind"]) for each in by_path(context).values()] == [
        ("bun", "unreadable"),
        ("npm", "missing"),
        ("yarn-classic", "agrees"),
    ]
    assert context.warnings("manifests") == [
        ("unsupported_format", "binary/bun.lockb", None),
        ("several_lockfiles", "two/yarn.lock", None),
    ]


def test_native_modules_by_each_kind_of_evidence(gather):
    files = {
        "package.json": package_json("addon", dependencies={"sharp": "1", "bcryptjs": "2"}),
        "binding.gyp": "{}",
        "package-lock.json": """{"packages": {
            "node_modules/nan": {"version": "2.0.0"},
            "node_modules/fast": {"version": "1.0.0", "dependencies": {"nan": "2"}},
            "node_modules/pack": {"version": "3.0.0", "optionalDependencies": {"@pack/linux-x64": "3"}}}}""",
        "uv.lock": '[[package]]\nname = "c"\nversion = "1"\nwheels = [{ url = "c-1-cp311-abi3-linux_x86_64.whl" }]\n'
        '[[package]]\nname = "pure"\nversion = "1"\nwheels = [{ url = "pure-1-py3-none-any.whl" }]\n',
    }
    modules = gather(files, "manifests").raw("manifests")["native_modules"]
    assert {each["name"]: (each["evidence"], *each["system_libraries"]) for each in modules} == {
        "addon": ("own_source",),
        "sharp": ("known_package", "libvips"),
        "fast": ("addon_tooling",),
        "pack": ("platform_binaries",),
        "c": ("platform_wheels",),
    }
