from tests.support.imports import empty, imports_of


def test_names_lead_to_the_files_that_declare_them(gather):
    code = r"""<?php
namespace Shop;
use Shop\Tax\{Vat, Gone};
use Psr\Log\LoggerInterface;
use DateTime;
// new Unused();
class Cart extends Base { function total() { return \Shop\Tax\Duty::of(round_up(1), "Unused"); } }
"""
    declared = {name: f"<?php namespace Shop; class {name} {{}}" for name in ("Base", "Unused")}
    declared |= {name: f"<?php namespace Shop\\Tax; class {name} {{}}" for name in ("Vat", "Duty")}
    files = {f"{name}.php": text for name, text in declared.items()} | {"helpers.php": "<?php function round_up($n) {}"}
    graph = imports_of(gather, files | {"Cart.php": code})
    assert graph.lines("Cart.php") == {"Vat.php": 3, "Base.php": 7, "Duty.php": 7, "helpers.php": 7}
    assert (graph.packages("Cart.php"), graph.packages("Cart.php", standard=True)) == ({"Psr.Log"}, {"DateTime"})
    assert graph.unresolved("Cart.php") == {"Shop.Tax.Gone": "not_found"}


def test_includes(gather):
    code = """<?php
require_once __DIR__ . '/a.php';
include(dirname(__DIR__) . '/b.php');
require __DIR__ . '/../vendor/autoload.php';
require __DIR__ . '/views/' . $name;
"""
    graph = imports_of(gather, {"web/index.php": code} | empty("web/a.php", "b.php"))
    assert graph.of("web/index.php") == {"web/a.php", "b.php"}
    assert graph.unresolved("web/index.php", "prefix") == {"./views/*": "web/views/"}
