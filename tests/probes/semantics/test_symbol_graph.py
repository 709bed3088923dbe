import pytest

from tests.support.repository import as_people_save_it, fake_secret

TYPESCRIPT = """\
import { Base } from './base';
export abstract class Cart<T> extends Base<T> implements api.Priced, Sized<T> {
  private secret(): void {}
  #hidden() {}
  total = 0;
  add = (item: T): number => 1;
  @Log() async pay(@Body() how: 'cash' | 'card', /* why */ note = "none"): Promise<void> {}
}
export interface Priced extends Sized<string> { price(): number }
const größe = 1, twice = (n: number) => n * 2;
export const { a, b: [c], ...rest } = source;
export namespace Tax { export function rate() {} function round() {} }
enum Colour { Red }
type Id = string;
export { twice, Colour as Color };
export * as all from './all';
export { one as two } from './one';
export default function main() { function inner() {} }
"""


@pytest.fixture
def outline(gather):
    def read(name, text):
        [file] = gather({name: text}, "symbol_graph").raw("symbol_graph")["files"]
        file["names"] = [
            ("+" if each["exported"] else "-")
            + ".".join(filter(None, (each["container"], each["name"])))
            + " "
            + each["kind"]
            for each in file["definitions"]
        ]
        file["by_name"] = {each["name"]: each for each in file["definitions"]}
        file["bases"] = [f"{each['type']} {each['relation']} {each['name']}" for each in file["supertypes"]]
        return file

    return read


def test_typescript(outline):
    file = outline("cart.ts", TYPESCRIPT)
    assert file["names"] == [
        *("+Cart class", "-Cart.secret method", "-Cart.#hidden method", "+Cart.add method", "+Cart.pay method"),
        *("+Priced interface", "+Priced.price method", "-größe variable", "+twice function"),
        *(
            "+a variable",
            "+c variable",
            "+rest variable",
            "+Tax namespace",
            "+Tax.rate function",
            "-Tax.round function",
        ),
        *("+Colour enum", "-Id type", "+main function"),
    ]
    assert file["bases"] == [
        *("Cart extends Base", "Cart implements api.Priced", "Cart implements Sized", "Priced extends Sized"),
    ]
    assert [(each["name"], each["original"], each["specifier"]) for each in file["reexports"]] == [
        ("Color", "Colour", None),
        ("all", "*", "./all"),
        ("two", "one", "./one"),
    ]
    assert file["by_name"]["pay"]["signature"] == """(how: 'cash' | 'card', note = "…"): Promise<void>"""
    assert [file["by_name"]["Cart"][key] for key in ("line", "col", "end_line")] == [2, 23, 8]
    assert file["by_name"]["twice"]["col"] == TYPESCRIPT.split("\n")[9].index("twice") + 1


def test_commonjs(outline):
    text = """\
const fs = require('fs');
class Shop extends events.Emitter { open() {} }
function helper() {}
function unused() {}
exports.direct = function (a) {};
module.exports = { Shop, help: helper, inline(x) {}, LIMIT: 3 };
"""
    file = outline("shop.cjs", text)
    assert file["names"] == [
        *("+Shop class", "+Shop.open method", "+helper function", "-unused function"),
        *("+direct function", "+inline function", "+LIMIT variable"),
    ]
    assert file["bases"] == ["Shop extends events.Emitter"]


def test_ambient_declarations(outline):
    text = (
        "declare module 'x' { export function f(): void }\ndeclare global { interface Window {} }\ndeclare const v: 1\n"
    )
    assert outline("a.d.ts", text)["names"] == ["+f function", "+Window interface", "-v variable"]


def test_a_component_keeps_its_places(outline):
    file = outline("A.vue", '<template>é</template>\n<script lang="ts">\nexport function f(a: number) {}\n</script>\n')
    assert [file["by_name"]["f"][key] for key in ("line", "col", "signature")] == [3, 17, "(a: number)"]


def test_python(outline):
    text = """\
LIMIT, _low = 1, 0
try:
    import fast
except ImportError:
    def fast(x): ...
@register
class Cart(base.Model, Generic[T], metaclass=Meta):
    size = 1
    def __init__(self, owner: "User", note='hi',  # why
    ) -> None:
        def inner(): ...
    async def _load(self): ...
    class Meta: ...
class _Hidden:
    def show(self): ...
type Pair[T] = tuple[T, T]
"""
    file = outline("cart.py", text)
    assert file["names"] == [
        *("+LIMIT variable", "-_low variable", "+fast function", "+Cart class", "+Cart.__init__ method"),
        *("-Cart._load method", "+Cart.Meta class", "-_Hidden class", "-_Hidden.show method", "+Pair type"),
    ]
    assert file["bases"] == ["Cart extends base.Model", "Cart extends Generic"]
    assert file["by_name"]["__init__"]["signature"] == """(self, owner: "User", note="…") -> None"""


@pytest.mark.parametrize(
    ("declared", "names"),
    [("['_b']", ["-a function", "+_b function"]), ("other.__all__ + ['_b']", ["+a function", "-_b function"])],
)
def test_python_all(outline, declared, names):
    assert outline("m.py", f"__all__ = {declared}\ndef a(): ...\ndef _b(): ...\n")["names"] == names


def test_go(outline):
    text = """\
package shop
const Limit, low = 1, 2
var (
	_ = 1
	Default Cart
)
type Cart[T any] struct { *base.Model; items []T }
type Store interface { io.Closer; Get(id int) (Cart, error) }
type ID = string
func (c *Cart[T]) add(item T) {}
func New() *Cart { return nil }
"""
    file = outline("shop.go", text)
    assert file["names"] == [
        *("+Limit variable", "-low variable", "+Default variable", "+Cart struct", "+Store interface"),
        *("+Store.Get method", "+ID type", "-Cart.add method", "+New function"),
    ]
    assert file["bases"] == ["Cart extends base.Model", "Store extends io.Closer"]
    assert file["by_name"]["Get"]["signature"] == "(id int) (Cart, error)"


def test_java(outline):
    text = """\
public class Cart extends Base<Item> implements Priced, java.io.Serializable {
  public Cart() {}
  protected List<Item> items(@Named("all") int limit) { return null; }
  void local() {}
  public interface Listener extends EventListener { void changed(); }
  enum State { OPEN; public boolean isOpen() { return true; } }
}
"""
    file = outline("Cart.java", text)
    assert file["names"] == [
        *("+Cart class", "+Cart.Cart method", "+Cart.items method", "-Cart.local method", "+Cart.Listener interface"),
        *("+Cart.Listener.changed method", "-Cart.State enum", "-Cart.State.isOpen method"),
    ]
    assert file["bases"] == [
        *("Cart extends Base", "Cart implements Priced", "Cart implements java.io.Serializable"),
        "Cart.Listener extends EventListener",
    ]
    assert file["by_name"]["items"]["signature"] == "(int limit): List<Item>"


def test_kotlin(outline):
    text = """\
class Cart(val id: Int) : Base(id), Priced {
    private fun load() {}
    companion object {
        fun empty(): Cart = Cart(0)
    }
}
interface Priced : Sized
enum class State { OPEN }
internal object Registry
typealias Id = Int
val limit = 3
fun String.shout(times: Int): String = this
"""
    file = outline("Cart.kt", text)
    assert file["names"] == [
        *(
            "+Cart class",
            "-Cart.load method",
            "+Cart.Companion class",
            "+Cart.Companion.empty method",
            "+Priced interface",
            "+State enum",
        ),
        *("-Registry class", "+Id type", "+limit variable", "+shout function"),
    ]
    assert file["bases"] == ["Cart extends Base", "Cart implements Priced", "Priced extends Sized"]
    assert file["by_name"]["shout"]["signature"] == "(times: Int): String"


def test_rust(outline):
    text = """\
pub struct Cart<'a>(&'a str);
pub trait Priced: Sized + 'static { fn price(&self) -> u32; }
impl<'a> fmt::Display for Cart<'a> { fn fmt(&self) {} }
impl Cart<'_> { pub fn new<'a>(name: &'a str) -> Self { todo!() } pub(crate) fn check() {} }
mod inner { pub const LIMIT: u8 = 1; }
#[macro_export]
macro_rules! cart { () => {} }
"""
    file = outline("lib.rs", text)
    assert file["names"] == [
        *("+Cart struct", "+Priced interface", "+Priced.price method", "+Cart.fmt method", "+Cart.new method"),
        *("-Cart.check method", "-inner namespace", "+inner.LIMIT variable", "+cart macro"),
    ]
    assert file["bases"] == ["Priced extends Sized", "Cart implements fmt::Display"]
    assert file["by_name"]["new"]["signature"] == "<'a>(name: &'a str) -> Self"


@pytest.mark.parametrize("variant", as_people_save_it("").keys())
def test_as_people_save_it(outline, variant):
    assert outline("cart.ts", as_people_save_it(TYPESCRIPT)[variant]) == outline("cart.ts", TYPESCRIPT)


def test_no_default_value_reaches_the_context(gather):
    secret = fake_secret(length=10)
    files = {"a.py": f'def f(word="{secret}"): ...\n', "a.ts": f"function f(word = `{secret}`, /* {secret} */) {{}}\n"}
    context = gather(files, "symbol_graph")
    assert context.yaml["symbol_graph"]["definitions"] == 2
    assert not context.holds(secret)


def test_a_broken_file_is_a_warning_and_the_rest_is_read(gather):
    context = gather({"a.py": "def good(): ...\n\n) class ((\n", "b.py": "def other(): ...\n"}, "symbol_graph")
    assert context.warnings("symbol_graph") == [("parse_error", "a.py", 3)]
    assert context.yaml["symbol_graph"]["definitions"] == 2


def test_a_minified_file_defines_nothing(gather):
    context = gather({"bundle.js": "function a(b){return b(1)};" * 100}, "symbol_graph")
    assert context.status("symbol_graph")["status"] == "skipped"


@pytest.mark.parametrize(
    "text", ["function f() {}", "run(); function f() {}", "/** a */ function f() {}", "\n  function f() {}"]
)
def test_a_script_without_exports(outline, text):
    assert outline("a.js", text)["names"] == ["-f function"]
