"""What Composer's autoloader includes on every run."""

from contextlib import suppress

from codegenie.languages.references.sources import Sources
from codegenie.sdk.errors import InputError
from codegenie.sdk.paths import join


def find(sources: Sources) -> None:
    for file in sources.probe.matching("**/composer.json"):
        with suppress(InputError):  # The manifests probe says so.
            manifest = file.json()
            named = (text for section in ("autoload", "autoload-dev") for text in manifest[section]["files"].texts())
            paths = (join(file.folder, text) for text in named)
            sources.refer(file.path, (path for path in paths if path and path in sources.files), "names")
