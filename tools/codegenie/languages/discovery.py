"""Tells whether a file loads code that it finds as it runs, and so never names."""

from codegenie.languages.unit import SourceUnit
from codegenie.syntax.languages import family_of

# By family. Plain texts, since every source file is searched for them.
_SIGNS = {
    "python": (
        *("spec_from_file_location", "SourceFileLoader", "runpy.run_", "from runpy ", "walk_packages(", "autodiscover"),
        *("alembic.config", "alembic.command", "alembic import command", "flask_migrate import upgrade"),
    ),
    "ecmascript": ("fastify/autoload", "fastify-autoload", "require-dir", "require-all", "requireindex"),
    "jvm": (
        *("ServiceLoader", "Class.forName(", "org.reflections", "ClassGraph", "SpringApplication.run("),
        *("ApplicationContext(", "Cucumber.class", "Cucumber::class", '"cucumber"', "@SelectPackages"),
    ),
    "dotnet": ("WebApplicationFactory", "TestServer", ".GetTypes()", ".GetExportedTypes()", "FromAssembl"),
    "ruby": ("Zeitwerk", ".constantize", "const_get("),
}


def discovers_code(unit: SourceUnit) -> bool:
    return any(sign in unit.text for sign in _SIGNS.get(family_of(unit.path) or "", ()))
