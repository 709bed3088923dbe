import pytest

from tests.support.imports import empty, imports_of
from tests.support.repository import as_people_save_it, fake_secret

FORMS = {
    "import a, { b as c } from './#'": "value",
    'import * as a from "./#"': "value",
    "import{a}from'./#'": "value",
    "import type from './#'": "value",
    "import type, { a } from './#'": "value",
    "import from from './#'": "value",
    "import { type a, b } from './#'": "value",
    "import { type as a } from './#'": "value",
    "import {\n  a, // it's } here\n  /* and ' here */ 'b-c' as b,\n} from './#'": "value",
    "import defer * as a from './#'": "value",
    "import a = require('./#')": "value",
    "export * as a from './#'": "value",
    "export { default } from './#'": "value",
    "const all = [...require('./#')]": "value",
    "require(`./#`)": "value",
    "require(path.join(__dirname, '#'))": "value",
    "import type A from './#'": "type",
    "import { type A, type B as C } from './#'": "type",
    "import type A = require('./#')": "type",
    "export type * as a from './#'": "type",
    "let a: import('./#').T<U>": "type",
    "let a: typeof import('./#')": "type",
    "declare module './#' {}": "type",
    '/// <reference path="#.ts" />': "type",
    "import(/* webpackChunkName: 'a' */ './#').then(run)": "dynamic",
    "await import('./#', { with: {} })": "dynamic",
    "const text = `${await import('./#')}`": "dynamic",
}


@pytest.mark.parametrize("before", ["", "run();\n"], ids=["at the top", "after code"])
def test_each_form_has_its_kind(gather, before):
    files = {f"from{n}.ts": before + form.replace("#", f"to{n}") + "\n" for n, form in enumerate(FORMS)}
    graph = imports_of(gather, files | empty(*(f"to{n}.ts" for n in range(len(FORMS)))))
    assert {form: graph.kinds(f"from{n}.ts").get(f"to{n}.ts") for n, form in enumerate(FORMS)} == FORMS


def test_text_that_is_not_code_imports_nothing(gather):
    code = """
// import './no'
/** @example import('./no') */
const a = "import './no'", b = /import '.\\/no'/, c = `
import './no'
`
const d = <p>import './no'</p>
loader.import('./no'); loader.require('./no'); require.resolve('./no')
class Loader { import(name) {} require(name) {} }
function require(name) {}
require(17)
"""
    graph = imports_of(gather, {"a.tsx": code, "b.jsx": code, "no.ts": ""})
    assert (graph.raw["edges"], graph.raw["external"], graph.raw["unresolved"]) == ([], [], [])


def test_a_comment_that_ends_in_the_keyword_hides_nothing(gather):
    code = "// we import it\nimport { a } from './a'\nrun() // then import\nimport './b'\n"
    assert imports_of(gather, {"m.ts": code} | empty("a.ts", "b.ts")).lines("m.ts") == {"a.ts": 2, "b.ts": 4}


@pytest.mark.parametrize(
    "broken",
    [
        'const a = <a href="?x=1&y=2">it</a>',
        "export type * from './other'",
        "let a: import('./other').T<U>",
        "function open( {",
        "const a = <div>",
        "const a = 'never closed",
        "<<<<<<< ours\nlet a\n=======\nlet b\n>>>>>>> theirs",
    ],
)
def test_imports_around_what_the_grammar_cannot_read(gather, broken):
    code = f"import './a'\n{broken}\nimport {{ b }} from './b'\nconst c = import('./c')\n// import './no'\n"
    graph = imports_of(gather, {"m.tsx": code} | empty("a.ts", "b.ts", "c.ts", "no.ts"))
    assert graph.of("m.tsx") == {"a.ts", "b.ts", "c.ts"}


def test_jsdoc_types_count_in_javascript_only(gather):
    code = "/** @type {import('./a').A} */\nlet a\n/** @import { B } from './b' */\n"
    graph = imports_of(gather, {"m.js": code, "m2.ts": code} | empty("a.ts", "b.ts"))
    assert (graph.kinds("m.js"), graph.of("m2.ts")) == ({"a.ts": "type", "b.ts": "type"}, set())


def test_a_computed_import_says_what_it_could_reach(gather):
    code = """
import(name); import(`./locales/${a}.json`); require('../plugins/p-' + a); import(`@/pages/${a}`)
import(`dayjs/locale/${a}`); import.meta.glob(`./routes/${a}/*.ts`)
import(wide ? './wide' : './narrow')
"""
    files = {
        "web/package.json": '{"dependencies": {"dayjs": "1"}}',
        "web/tsconfig.json": '{"compilerOptions": {"paths": {"@/*": ["./src/*"]}}}',
        "web/src/m.ts": code,
    }
    graph = imports_of(gather, files | empty("web/src/wide.ts", "web/src/narrow.ts"))
    assert graph.unresolved("web/src/m.ts", "prefix") == {
        "*": "web/",
        "./locales/*.json": "web/src/locales/",
        "../plugins/p-*": "web/plugins/p-",
        "@/pages/*": "web/src/pages/",
        "dayjs/locale/*": None,
        "./routes/*/*.ts": "web/src/routes/",
    }
    assert graph.kinds("web/src/m.ts") == {"web/src/wide.ts": "dynamic", "web/src/narrow.ts": "dynamic"}


def test_components_are_read_in_their_script_blocks(gather):
    files = {
        "A.vue": "<template>é import './no'</template><script setup lang='ts'>\nimport './a'\n</script>\n"
        "<!-- <script>import './no'</script> -->\n<docs>\n<script>import './no'</script>\n</docs>\n"
        '<style scoped src="./a.css"></style>\n',
        "B.svelte": '<script context="module">import "./a"</script>\n<script>\n  import A from "./A.vue"\n</script>\n',
    }
    graph = imports_of(gather, files | empty("a.ts", "a.css", "no.ts"))
    assert graph.lines("A.vue") == {"a.ts": 2, "a.css": 8}
    assert graph.lines("B.svelte") == {"a.ts": 1, "A.vue": 3}


def test_files_from_any_editor(gather):
    variants = as_people_save_it("// größe\nimport {\n  a,\n} from './größe'\nrun()\nrequire('./b')\n")
    graph = imports_of(gather, {f"{name}.js": saved for name, saved in variants.items()} | empty("größe.js", "b.js"))
    assert all(graph.lines(f"{name}.js") == {"größe.js": 2, "b.js": 6} for name in variants)


def test_a_url_is_external_and_loses_its_password(gather):
    password = fake_secret(length=12)
    code = f"import 'https://me:{password}@example.com/a.js'\nimport(`https://me:{password}@example.com/${{a}}`)\n"
    graph = imports_of(gather, {"m.js": code})
    assert graph.packages("m.js") == {"https://example.com"}
    assert not graph.context.holds(password)
