"""Signs that code is loaded although no import names it. They are plain texts, since every file is searched for them."""

from collections.abc import Iterator

from codegenie.languages.unit import SourceUnit
from codegenie.syntax.languages import family_of

# By marker, and then by family.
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


def markers_of(unit: SourceUnit) -> Iterator[str]:
    family = family_of(unit.path) or ""
    return (marker for marker, signs in _SIGNS.items() if any(sign in unit.text for sign in signs.get(family, ())))
