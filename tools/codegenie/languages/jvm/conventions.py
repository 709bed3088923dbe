"""What Gradle compiles into the build itself, and the classes that resources name."""

from codegenie.languages.references.literals import modules_named_in
from codegenie.languages.references.sources import Sources
from codegenie.sdk.paths import folder_of, join, name_of


def find(sources: Sources) -> None:
    for settings in (path for path in sources.files if name_of(path) in ("settings.gradle", "settings.gradle.kts")):
        folders = (join(folder_of(settings), name) for name in ("buildSrc", "build-logic"))
        sources.refer(settings, (folder for folder in folders if folder and folder in sources.folders), "names")
    for file in sources.probe.matching("**/{resources,WEB-INF}/**", "**/AndroidManifest.xml"):
        sources.refer(file.path, modules_named_in(sources, file.text_if_readable(), file.path, "jvm"), "names")
