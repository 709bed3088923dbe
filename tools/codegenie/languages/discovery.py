"""Signs that code is loaded although no import names it."""

import re
from collections.abc import Iterator
from typing import TYPE_CHECKING

from codegenie.syntax.languages import family_of

if TYPE_CHECKING:
    from codegenie.languages.unit import SourceUnit

# By marker, and then by family. They are plain texts, since every file is searched for them.
_SIGNS = {
    # The file loads code that it finds as it runs.
    "discovers": {
        "python": (
            *("spec_from_file_location", "SourceFileLoader", "runpy.run_", "from runpy ", "walk_packages("),
            *("autodiscover", "lazy_loader", "import_string(", "pydoc.locate", "pkgutil.resolve_name"),
            *("alembic.config", "alembic.command", "alembic import command", "flask_migrate import upgrade"),
        ),
        "ecmascript": (
            *("fastify/autoload", "fastify-autoload", "require-dir", "require-all", "requireindex"),
            *("modulePaths", "moduleDirectories"),
        ),
        "jvm": (
            *("ServiceLoader", "Class.forName(", "org.reflections", "ClassGraph", "SpringApplication.run("),
            *("ApplicationContext(", "Cucumber.class", "Cucumber::class", '"cucumber"', "@SelectPackages"),
        ),
        "dotnet": ("WebApplicationFactory", "TestServer", ".GetTypes()", ".GetExportedTypes()", "FromAssembl"),
        "ruby": ("Zeitwerk", ".constantize", "const_get("),
    },
    # The file acts on code that never names it.
    "ambient": {
        "jvm": ("\noperator fun ", "\ninline operator fun ", "\ninternal operator fun ", "\n@Aspect"),
        "dotnet": ("global using ", "[ModuleInitializer]", "[assembly:"),
        "php": ("define(",),
    },
}
# A test on the JVM whose framework starts the application.
_STARTS_THE_APPLICATION = re.compile(
    r"@(?:SpringBootTest|Web(?:Mvc|Flux)Test|Data\w+Test|SpringJUnit\w*Config|ContextConfiguration|Quarkus\w*Test|MicronautTest"
    r"|AnalyzeClasses)\b"
)

# With one of these, a framework loads the application's classes by name for any test.
AUTOLOADING_FILES = ("config/application.rb", "artisan", "config/bundles.php")
AUTOLOADING_PACKAGES = {
    *("nuxt", "unplugin-auto-import", "unplugin-vue-components", "ember-source", "@adonisjs/core", "sails", "egg"),
    *("karma", "rails", "railties", "laravel/framework", "symfony/framework-bundle"),
}


def markers_of(unit: "SourceUnit") -> Iterator[str]:
    family = family_of(unit.path) or ""
    if family == "jvm" and _STARTS_THE_APPLICATION.search(unit.text):
        yield "application"
    yield from (marker for marker, signs in _SIGNS.items() if any(sign in unit.text for sign in signs.get(family, ())))
