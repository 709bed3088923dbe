"""Signs that code is loaded although no import names it.

Each language has only a few ways to run code by a computed name, and a project's own loader is made of those. The rest
are libraries that use them out of sight.
"""

import re
from collections.abc import Iterator
from functools import cache
from typing import TYPE_CHECKING, Any, NamedTuple

import re2  # type: ignore[import-untyped]

from codegenie.syntax.languages import family_of
from codegenie.syntax.roles import is_among_tests, is_build_script

if TYPE_CHECKING:
    from codegenie.languages.unit import SourceUnit


class _Sign(NamedTuple):
    """It holds for a file that has one of the texts, and matches the pattern too."""

    texts: tuple[str, ...]
    pattern: str = ""
    only_in_tests: bool = False


_IS_COMPUTED = r"""\(\s*+(?!["'][^"'\n]*["']\s*[,)]|\))"""
_RUNNER_SEARCHES_FOLDERS = _Sign(("modulePaths", "moduleDirectories"))
# The file loads, or a test reads, code that it finds as it runs.
_DISCOVERS = {
    "python": (
        _Sign(("spec_from_file_location", "SourceFileLoader", ".exec_module(", ".load_module(", "imp.load_source(")),
        _Sign(("runpy.run_", "from runpy ", "walk_packages(", "pydoc.locate", "pkgutil.resolve_name", "zipimport")),
        _Sign(("pickle.load(", "joblib.load(", "dill.load(", "doctest.testfile(", "DocFileSuite(", "pytest.main(")),
        _Sign(("exec(",), r"""(?<![\w.])exec\(\s*+\w?["']++\s*+(?:from|import) """),
        _Sign(("exec(",), r"(?s)\A(?=.*(?<![\w.])exec\().*\.read(?:_text|_bytes)?\("),
        _Sign(("autodiscover", "lazy_loader", "import_string(", "venusian", "pluginbase", "yapsy", "DagBag(")),
        _Sign(("alembic.config", "alembic.command", "alembic import command", "flask_migrate import upgrade")),
        _Sign(("scrapy.spiderloader", "scrapy.crawler", "papermill", "testbook", "ExecutePreprocessor")),
        _Sign(("pyramid.config",), r"\.scan\("),
        _Sign((".runpytest", ".makepyfile(", "script_runner.run(")),
        _Sign(
            ("os.walk(", ".rglob(", "**/*.py"),
            r"__file__|__path__|getcwd\(|\.cwd\(|\bROOT|_ROOT\b|rootdir",
            only_in_tests=True,
        ),
    ),
    "ecmascript": (
        _RUNNER_SEARCHES_FOLDERS,
        _Sign(
            ("eval(", "new Function(", "vm.run", "new Script(", "vm.Script(", "runInContext(", "._compile("),
            r"\breadFile",
        ),
        _Sign(
            ("createRequire(",), rf"(?s)\A(?>.*?\b(?!require\b)(\w++) ?= ?[\w.]*?createRequire\().*\b\1{_IS_COMPUTED}"
        ),
        _Sign(
            ("Actual(", "main.require(", "module.require("), rf"(?:(?:require|import)Actual|\.require){_IS_COMPUTED}"
        ),
        _Sign(("proxyquire", "rewire(", "esmock("), rf"\b(?:proxyquire|rewire|esmock){_IS_COMPUTED}"),
        _Sign(("fastify/autoload", "fastify-autoload", "require-dir", "require-all", "requireindex", "haute-couture")),
        _Sign(
            ("jiti", "import-fresh", "import-from", "bundle-require"), r"""["'](?:jiti|import-fr\w+|bundle-require)"""
        ),
        _Sign((".commandDir(", ".ssrLoadModule(", ".migrate.latest(", ".migrate.up(", ".seed.run(", ".loadServices(")),
        _Sign(("@loopback/boot", "@strapi/strapi", "@oclif/test", "new Umzug(")),
        _Sign(("'next'", '"next"'), r"""(?:import \w+ from |require\()["']next["']"""),
        _Sign(
            ("readdir",), r"(?s)\A(?=.*(?:__dirname|import\.meta|cwd\(\))).*\.[cm]?[jt]sx?[\"'$/)]", only_in_tests=True
        ),
    ),
    "go": (
        _Sign(("plugin.Open(", "packages.Load(", "parser.ParseDir(")),
        _Sign(("//go:linkname",), r"//go:linkname \w+ (?!runtime[./])\S*/"),
        _Sign(("filepath.Walk", "filepath.Glob(", "fs.WalkDir("), r'\.go"', only_in_tests=True),
    ),
    "jvm": (
        _Sign(("ServiceLoader", "Class.forName(", ".loadClass(", "org.reflections", "ClassGraph", "ClassPath.from(")),
        _Sign(("SpringApplication.run(", "ApplicationContext(", "new Weld(", "ResourceConfig", "ClassFileImporter")),
        _Sign(("createEntityManagerFactory(", "SqlSessionFactoryBuilder", "Flyway.configure(", "new Liquibase(")),
        _Sign(("Cucumber.class", "Cucumber::class", '"cucumber"', "@SelectPackages")),
        _Sign(("Dagger",), r"\bDagger[A-Z]\w*\s*\.(?:create|builder|factory)\("),
    ),
    "dotnet": (
        _Sign(("Type.GetType(", "Assembly.Load", ".GetTypes()", ".GetExportedTypes()", ".DefinedTypes")),
        _Sign(("WebApplicationFactory", "TestServer", "FromAssembl", "Database.Migrate")),
    ),
    "ruby": (
        _Sign(("Zeitwerk", ".constantize", "safe_constantize", "const_get(", "require_all", "Bundler.require")),
        _Sign(("load ", "load("), r"""(?m)(?:^|[{|])[ \t]*+(?:Kernel\.)?load[ (] *+(?!["']|=)\S"""),
        _Sign(("eval",), r"eval[ (]\s*(?:File|IO)\.read"),
    ),
    "php": (
        # A class's name in a string, whole or as a prefix.
        _Sign(
            ("\\",), r"""["']\\{0,2}[A-Z]\w++(?:\\{1,2}[A-Z]\w*+)*(?:\\{1,2}[A-Z]\w++["']|\\\\(?:["']\s*\.|\{?\$))"""
        ),
        _Sign(("__NAMESPACE__", "YamlFileLoader", "XmlFileLoader", "ORMSetup::")),
    ),
}
_BUILDS_OR_DEPLOYS = _Sign(
    (
        *("DockerCompose", "ComposeContainer", "docker_compose", "docker_services", "fromDockerfile", "FromDockerfile"),
        *("images.build(", "DockerImage(", "TerraformDir", "TerraformTest(", "terratest/modules"),
    ),
    only_in_tests=True,
)
_LISTS_DOCUMENTS = _Sign(
    ("*.md", "*.rst", "'.md'", '".md"'),
    r"(?s)\A(?=.*(?:[gG]lob|[wW]alk|readdir|listdir)).*(?:__file__|__dirname|import\.meta|ROOT|\.\.[/\"])",
    only_in_tests=True,
)
_FAMILIES = ("python", "ecmascript", "go", "jvm", "dotnet", "ruby", "rust")
_SIGNS: dict[str, dict[str, tuple[_Sign, ...]]] = {
    "discovers": _DISCOVERS,
    # The file acts on code that never names it.
    "ambient": {
        "jvm": (_Sign(("\noperator fun ", "\ninline operator fun ", "\ninternal operator fun ", "\n@Aspect")),),
        "dotnet": (_Sign(("global using ", "[ModuleInitializer]", "[assembly:")),),
        "php": (_Sign(("define(",)),),
    },
    # A test that opens files of that role without naming them.
    "delivery": dict.fromkeys(_FAMILIES, (_BUILDS_OR_DEPLOYS,)),
    "document": dict.fromkeys(_FAMILIES, (_LISTS_DOCUMENTS,)),
    # A test whose framework starts the application.
    "application": {
        "jvm": (
            _Sign(
                ("Test", "@SpringJUnit", "@ContextConfiguration", "@AnalyzeClasses"),
                r"@(?:SpringBootTest|Web(?:Mvc|Flux)Test|Data\w+Test|SpringJUnit\w*Config|ContextConfiguration"
                r"|Quarkus\w*Test|MicronautTest|AnalyzeClasses)\b",
            ),
        )
    },
}

# With one of these, a framework loads the application's classes by name for any test.
AUTOLOADING_FILES = ("config/application.rb", "artisan", "config/bundles.php")
AUTOLOADING_PACKAGES = {
    *("nuxt", "unplugin-auto-import", "unplugin-vue-components", "ember-source", "@adonisjs/core", "sails", "egg"),
    *("karma", "rails", "railties", "laravel/framework", "symfony/framework-bundle"),
}


@cache
def _any_text(family: str) -> Any:
    """One pass tells that a file has none, as most do."""
    texts = [text for signs in _SIGNS.values() for sign in signs.get(family, ()) for text in sign.texts]
    return texts and re2.compile("|".join(map(re2.escape, texts)).encode())


def _holds(sign: _Sign, unit: "SourceUnit") -> bool:
    return (
        any(text in unit.text for text in sign.texts)
        and (not sign.only_in_tests or is_among_tests(unit.path) or bool(re.search("test|spec", unit.name)))
        and bool(re.search(sign.pattern, unit.text))
    )


def markers_of(unit: "SourceUnit") -> Iterator[str]:
    family = family_of(unit.path) or ""
    if is_build_script(unit.path):  # One that loads code does not change with it.
        yield from ["discovers"] if _holds(_RUNNER_SEARCHES_FOLDERS, unit) else []
    elif (search := _any_text(family)) and search.search(unit.text.encode(errors="replace")):
        for marker, signs in _SIGNS.items():
            if any(_holds(sign, unit) for sign in signs.get(family, ())):
                yield marker
