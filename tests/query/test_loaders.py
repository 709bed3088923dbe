"""A project's own loader, or a library's. Each case is its files, with the changed one first and its test last."""

import pytest

from codegenie.query import Trusted
from tests.query.test_discovery import JAVA, JS, POM, node, python

PLUGIN = {"p/plugins/x.py": ""}
PHP_CLASS = {"src/Thing.php": "<?php\nnamespace App;\nclass Thing {}"}
JAVA_CLASS = {"src/main/java/b/X.java": "package b;\npublic class X {}"}
CREATE_REQUIRE = "import { createRequire } from 'module'\nconst %s = createRequire(import.meta.url)\n"


def go(test):
    code = f'package a\nimport "testing"\n{test}\nfunc TestA(t *testing.T) {{}}'
    return {"b/b.go": "package b", "go.mod": "module m\ngo 1.22\n", "a/a_test.go": code}


def ruby(test):
    return {"lib/x.rb": "", "Gemfile": "gem 'rspec'", "spec/a_spec.rb": f"{test}\ndescribe 'a' do\nend"}


def php(files, test, autoload="{}"):
    manifest = f'{{"name": "a/b", "require-dev": {{"phpunit/phpunit": "10"}}, "autoload": {autoload}}}'
    code = f"<?php\nuse PHPUnit\\Framework\\TestCase;\n{test}\nclass ATest extends TestCase {{ function testA() {{}} }}"
    return files | {"composer.json": manifest, "tests/ATest.php": code}


def java(body, files=JAVA_CLASS):
    return files | {
        "pom.xml": POM.format("p", ""),
        "src/test/java/a/ATest.java": JAVA % ("", f"@Test void a() {{{body}}}"),
    }


def script(test):
    return node({"src/x.js": ""}, test)


LOADED = {
    "exec of a file": python(PLUGIN | {"p/load.py": "exec(open(found).read())"}, "import p.load"),
    "exec of an import": python(PLUGIN, "exec('from p.plugins import x')"),
    "exec_module": python(PLUGIN, "spec.loader.exec_module(module)"),
    "imp": python(PLUGIN, "imp.load_source('m', path)"),
    "a stored pickle": python(PLUGIN, "pickle.load(file)"),
    "a walk of the sources": python(PLUGIN, "Path(__file__).parents[1].rglob('*.py')"),
    "a document's doctests": python(PLUGIN, "doctest.testfile(name)"),
    "pytester": python(PLUGIN, "pytester.runpytest()"),
    "script_runner": python(PLUGIN, "script_runner.run(['tool'])"),
    "Airflow": python(PLUGIN, "DagBag()"),
    "Scrapy": python(PLUGIN, "from scrapy.spiderloader import SpiderLoader"),
    "Pyramid": python(PLUGIN, "from pyramid.config import Configurator\nConfigurator().scan()"),
    "sys.path": python({"tools/deep/x.py": ""}, "sys.path.insert(0, folder)\nimport x"),
    "a require by another name": script(CREATE_REQUIRE % "load" + "load(name)"),
    "requireActual": script("jest.requireActual(name)"),
    "proxyquire": script("proxyquire(`./src/${name}`, {})"),
    "vm": script("vm.runInThisContext(fs.readFileSync(file))"),
    "eval of a file": script("eval(fs.readFileSync(file, 'utf8'))"),
    "a listing of the sources": script("fs.readdirSync(__dirname).filter((name) => name.endsWith('.js'))"),
    "jiti": script("import { createJiti } from 'jiti'"),
    "yargs": script("yargs.commandDir(folder)"),
    "oclif": script("import { runCommand } from '@oclif/test'"),
    "Knex": script("db.migrate.latest()"),
    "Next": script("import next from 'next'"),
    "a package's bin": {
        "cli.js": "",
        "package.json": '{"bin": {"tool": "cli.js"}, "devDependencies": {"jest": "29"}}',
        "a.test.js": "import { execa } from 'execa'\nexeca('tool')" + JS,
    },
    "a program in bin/": python({"bin/tool.py": ""}, "import subprocess\nsubprocess.run(['tool'])"),
    "go:linkname": go("//go:linkname f m/b.f\nfunc f()"),
    "packages.Load": go("var _, _ = packages.Load(nil, all)"),
    "a Go plugin": go("var _, _ = plugin.Open(path)"),
    "Ruby's load": ruby("files.each { |file| load file }"),
    "require_all": ruby("require_all folder"),
    "Bundler.require": ruby("Bundler.require"),
    "a PHP class by its name": php(PHP_CLASS, r"$container->get('App\Thing');"),
    "a PHP class by a prefix": php(PHP_CLASS, r"$class = 'App\\' . $name;"),
    "Composer's files": php({"src/h.php": "<?php\nfunction h() {}"}, "", '{"files": ["src/h.php"]}'),
    "loadClass": java("loader.loadClass(name);"),
    "JPA": java("Persistence.createEntityManagerFactory(unit);"),
    "Flyway": java("Flyway.configure().load().migrate();"),
    "Dagger": java("DaggerShop.create();"),
    "a class in a resource": java("", JAVA_CLASS | {"src/main/resources/logback.xml": '<appender class="b.X"/>'}),
}
NOT_LOADED = {
    "exec of other text": python(PLUGIN, "exec('a = 1')"),
    "a method called exec": python(PLUGIN, "app.exec(); file.read()"),
    "a walk of a temporary folder": python(PLUGIN, "os.walk(tmp_path)"),
    "a setup.py that runs a file": python(PLUGIN | {"setup.py": "exec(open(version).read())"}, ""),
    "a declared dependency of a script's name": python({"tools/pytest.py": ""}, "import pytest"),
    "a require with a literal": script(CREATE_REQUIRE % "load" + "load('lodash')"),
    "requireActual with a literal": script("jest.requireActual('lodash')"),
    "eval of other text": script("eval('1')"),
    "a link to Go's runtime": go("//go:linkname f runtime.nanotime\nfunc f()"),
    "a Ruby variable": ruby("load = 1"),
    "a PHP line end": php(PHP_CLASS, r'echo "Done\n";'),
}


@pytest.mark.parametrize("case", LOADED)
def test_the_test_is_selected(ask, case):
    changed, *_, test = LOADED[case]
    assert [found.file for found in ask(LOADED[case]).tests_exercising(changed).results] == [test]


@pytest.mark.parametrize("case", NOT_LOADED)
def test_what_only_looks_like_a_loader_selects_nothing(ask, case):
    answer = ask(NOT_LOADED[case]).tests_exercising(next(iter(NOT_LOADED[case])))
    assert (answer.results, answer.confidence) == ([], Trusted())
