from tests.support.imports import empty, imports_of


def classes(*names, root=""):
    return {
        f"{root}{name.replace('.', '/')}.java": "package {0}; public class {2} {{}}".format(*name.rpartition("."))
        for name in names
    }


def test_java_names_are_looked_up_as_the_compiler_does(gather):
    code = '''package a;
import static b.Util.*;
import b.Outer.Inner;
import c.*;
import java.util.List;
import org.junit.jupiter.api.Test;
import b.Generated;
@Marker class M {
  class Nested {}
  List<Both> list; Wild wild; Nested nested; char quote = '"'; Helper helper; // No
  Object o = new d.Qualified(), s = "No", t = """
    No "quoted"
    """, u = other.No;
}
'''
    files = classes(
        *["a.List", "a.Both", "a.Marker", "a.Nested", "a.No", "b.Util", "b.Outer", "c.Both", "c.Wild", "d.Qualified"]
    )
    graph = imports_of(
        gather, files | {"a/M.java": code, "a/Two.java": "package a; class Two {} record Helper(int a) {}"}
    )
    assert graph.lines("a/M.java") == {
        "b/Util.java": 2,
        "b/Outer.java": 3,
        "c/Wild.java": 4,
        "a/Marker.java": 8,
        "a/Both.java": 10,
        "a/Two.java": 10,
        "d/Qualified.java": 11,
    }
    assert graph.packages("a/M.java") == {"org.junit.jupiter.api"}
    assert graph.packages("a/M.java", standard=True) == {"java.util"}
    assert graph.unresolved("a/M.java") == {"b.Generated": "not_found"}


def test_a_class_in_two_modules(gather):
    one, two, three = (f"{name}/src/main/java/" for name in ("one", "two", "three"))
    files = classes("a.Config", root=one) | classes("a.Config", root=two) | classes("a.Fake", root="one/src/test/java/")
    files |= {f"{root}a/M.java": "package a; class M { Config config; Fake fake; }" for root in (one, three)}
    graph = imports_of(gather, files | empty("pom.xml", "one/pom.xml"))
    assert graph.of(f"{one}a/M.java") == {f"{one}a/Config.java"}
    assert graph.unresolved(f"{three}a/M.java", "candidates") == {
        "Config": [f"{one}a/Config.java", f"{two}a/Config.java"]
    }


def test_kotlin_declarations_are_found_whatever_their_files_are_called(gather):
    code = """package a
import b.Thing as Other
import b.pad
/* /* nested */ Unused() */
class M(val limit: Int) {
  fun `uses Unused, it's said`() = "${format("x")} Unused".shout() + MOST + limit + Kind.A + Other() + hidden() + it.plain() + (1 mod 2)
}
"""
    files = {
        "m.kt": code,
        "things.kt": "package b\ndata class Thing(val a: Int)",
        "pad1.kt": "package b\nfun String.pad() = 1",
        "pad2.kt": "package b\nfun Int.pad() = 1",
        "format.kt": "package a\nfun <T : List<Any>> format(a: T) = 1",
        "shout.kt": "package a\ninline fun Map<String, Int>?.shout() = 1",
        "mod.kt": "package a\ninfix fun Int.mod(a: Int) = 1",
        "most.kt": "package a\nconst val MOST = 1",
        "kinds.kt": "package a\nenum class Kind { A }",
        "no.kt": "package a\nclass Unused(val shout: Int) { fun format() = 1 }\nclass Other\nval limit = 1\nprivate fun hidden() = 1\nfun plain() = 1",
        "J.java": "package a; class J { int n = FormatKt.format(); M m; }",
    }
    graph = imports_of(gather, files)
    assert graph.of("m.kt") == files.keys() - {"m.kt", "no.kt", "J.java"}
    assert graph.of("J.java") == {"format.kt", "m.kt"}


def test_kotlin_that_the_grammar_does_not_know_keeps_its_edges(gather):
    code = 'package a\nclass Stream(val a: Int) : Base {\n  private var final = false\n  init {\n    Pool.take("No")\n  }\n}\n'
    files = {"Stream.kt": code, "User.kt": "package a\nval s: Stream? = null"}
    graph = imports_of(gather, files | {f"{name}.kt": f"package a\nobject {name}" for name in ("Pool", "No")})
    assert (graph.of("Stream.kt"), graph.of("User.kt")) == ({"Pool.kt"}, {"Stream.kt"})


def test_shared_kotlin_reaches_every_actual_and_a_platform_its_own(gather):
    common, jvm, js = (f"src/{name}Main/kotlin/" for name in ("common", "jvm", "js"))
    files = {
        f"{common}c.kt": "expect class Clock",
        f"{jvm}c.kt": "actual class Clock",
        f"{js}c.kt": "actual class Clock",
    }
    graph = imports_of(gather, files | {f"{root}m.kt": "private val a = Clock()" for root in (common, jvm)})
    assert (graph.of(f"{common}m.kt"), graph.of(f"{jvm}m.kt")) == (set(files), {f"{common}c.kt", f"{jvm}c.kt"})
