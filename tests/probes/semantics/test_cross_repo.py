import pytest

from tests.support.repository import write_files
from tests.support.scip import definition, index, symbol, use

SHOP = {
    "lib/package.json": '{"name": "@acme/shop", "version": "2.0.0"}',
    "lib/src/cart.ts": "\nexport class Cart {\n  add(item: string) {}\n}\n",
}
ADD = symbol("dist/`cart.d.ts`/Cart#add().", "npm @acme/shop 1.4.0")


@pytest.fixture
def with_consumers(gather, tmp_path):
    def run(files, indexes):
        return gather(files, "cross_repo", folders={"consumers": write_files(tmp_path / "consumers", indexes)})

    return run


def test_uses_are_matched_across_versions_and_built_files(with_consumers):
    others = [symbol("dist/`cart.d.ts`/", "npm @acme/shop 1.4.0"), symbol("Cart#add().", "npm other 1.0.0")]
    web = index({"a.ts": b"".join(use(ADD, line, 4) for line in range(7)), "b.ts": b"".join(map(use, [ADD, *others]))})
    fork = index({"cart.ts": definition(ADD) + use(ADD)})
    context = with_consumers(SHOP, {"acme/web/index.scip": web, "fork.scip": fork, "broken.scip": b"\xff"})
    [found] = context.raw("cross_repo")["uses"]
    assert found == {
        "repository": "acme/web",
        "package": "@acme/shop",
        "path": "lib",
        "version": "1.4.0",
        "name": "Cart.add",
        "symbol": ADD,
        "defined_at": {"file": "lib/src/cart.ts", "line": 3},
        "references": 8,
        "files": 2,
        "samples": [{"file": "a.ts", "line": line, "col": 5} for line in range(1, 6)],
    }
    consumers = context.yaml["cross_repo"]["consumers"]
    assert [(each["repository"], each["references"]) for each in consumers] == [("acme/web", 8), ("fork", 0)]
    assert context.warnings("cross_repo") == [("parse_error", "@consumers/broken.scip", None)]


@pytest.mark.parametrize(
    ("files", "package"),
    [
        ({"pyproject.toml": '[project]\nname = "acme-shop"\n'}, "python Acme_Shop 1"),
        ({"go.mod": "module example.com/shop\n"}, "gomod example.com/shop v1.0.0"),
        ({"Cargo.toml": '[package]\nname = "shop"\n'}, "cargo shop 1.0.0"),
        (
            {"pom.xml": "<project><groupId>acme</groupId><artifactId>shop</artifactId></project>"},
            "maven maven/acme/shop 1",
        ),
    ],
)
def test_each_ecosystems_spelling_of_a_package(with_consumers, files, package):
    [found] = with_consumers(files, {"web.scip": index({"a": use(symbol("Cart#", package))})}).raw("cross_repo")["uses"]
    assert (found["name"], found["defined_at"]) == ("Cart", None)


def test_two_packages_of_one_name_are_not_guessed_between(with_consumers):
    context = with_consumers(
        {**SHOP, "old/package.json": SHOP["lib/package.json"]}, {"web.scip": index({"a": use(ADD)})}
    )
    assert context.raw("cross_repo")["uses"] == []
    assert context.warnings("cross_repo") == [("ambiguous_package", "@consumers/web.scip", None)]


def test_without_another_repositorys_index_it_is_skipped(gather):
    assert gather(SHOP, "cross_repo").status("cross_repo")["reason"] == "not_configured"
