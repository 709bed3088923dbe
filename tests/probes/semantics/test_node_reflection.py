import pytest


@pytest.mark.parametrize(
    ("code", "kind"),
    [
        ("eval(text)", "eval"),
        ("(0, eval)(text)", "eval"),
        ("globalThis.eval (text)", "eval"),
        ("new Function('a', body)", "function_constructor"),
        ("import vm from 'node:vm'; vm.runInNewContext(text)", "vm"),
        ("require(name)", "computed_require"),
        ("require('./plugins/' + name)", "computed_require"),
        ("await import(`./locale/${name}.js`)", "computed_import"),
        ("import.meta.glob<Page>('./pages/*.ts')", "glob_import"),
        ("require.context('./icons')", "glob_import"),
        ("new Proxy<Cart>(cart, traps)", "proxy"),
        ("Object.setPrototypeOf(a, b)", "prototype_change"),
        ("Reflect.getMetadata(key, target)", "reflect"),
        ("handlers[name](event)", "computed_call"),
        ("handlers[name]?.(event)", "computed_call"),
        ("// eval(text)", None),
        ("log('eval(text)', `require(name)`)", None),
        ("page.eval(text); isFunction(a); retrieval(b); createProxy(c)", None),
        ("require(/* why */ 'fs'); import(`./a.js`); let t: import('./t').T", None),
        ("handlers['open'](); list[0](); list[Symbol.iterator]()", None),
        ("new Script(text)", None),
        ("class A { eval(text) {} }", None),
    ],
)
def test_sites(gather, code, kind):
    sites = gather({"a.ts": f"let größe;\n{code}\n"}, "node_reflection").raw("node_reflection")["sites"]
    assert sites == ([{"path": "a.ts", "line": 2, "kind": kind}] if kind else [])


def test_decorators_are_counted_by_file(gather):
    text = "/** @param x */\n@orm.Entity()\nclass A {\n  @Column a = '@Column';\n  @Column() b;\n}\n"
    context = gather({"a.ts": text}, "node_reflection")
    assert context.raw("node_reflection")["decorators"] == [
        {"path": "a.ts", "name": "orm.Entity", "line": 2, "count": 1},
        {"path": "a.ts", "name": "Column", "line": 4, "count": 2},
    ]
    assert "`@Column`" in context.report


def test_other_languages_are_not_its_concern(gather):
    assert gather({"a.py": "eval(text)\n"}, "node_reflection").status("node_reflection")["status"] == "skipped"
    assert gather({"a.py": b"\0\1\2" * 50, "a.js": ""}, "node_reflection").warnings("node_reflection") == []
