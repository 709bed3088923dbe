"""Loads `.codegenie/config.yaml`."""

import os
from pathlib import Path
from typing import TYPE_CHECKING

from codegenie.sources.discovery import ignore_rules
from codegenie.sources.errors import ConfigError

if TYPE_CHECKING:
    from codegenie_schemas.config import Config

CONFIG_PATH = ".codegenie/config.yaml"


def _error(message: str, line: int | None = None) -> ConfigError:
    place = f"{CONFIG_PATH}:{line}" if line else CONFIG_PATH
    return ConfigError(f"{place}: {message}", "docs/configuration.md lists the settings")


def load_config(root: Path) -> "Config | None":
    file = root / CONFIG_PATH
    if not os.path.lexists(file):
        for near_miss in ("config.yml", "Config.yaml", "config.YAML"):
            if os.path.lexists(file.with_name(near_miss)):
                raise ConfigError(f".codegenie/{near_miss} would not be read", f"rename it to {CONFIG_PATH}")
        return None

    # Imported here, since a gather without a config need not wait for pydantic.
    from codegenie import sdk
    from codegenie.sdk.redaction import redact
    from codegenie_schemas.config import Config

    if not Path(os.path.realpath(file)).is_relative_to(root) or not file.is_file():
        raise _error("it must be a file inside the repository")
    try:
        document = sdk.SourceFile(CONFIG_PATH, "given", str(file)).yaml()
        config = sdk.validated(document, Config)
    except sdk.InputError as error:
        raise _error(redact(error.message), error.line) from None
    except sdk.TransientFailure as error:
        raise _error(error.message) from None

    for index, pattern in enumerate(config.exclude):
        try:
            ignore_rules([pattern])
        except ValueError:
            raise _error(
                f"`exclude[{index}]` is not a valid gitignore pattern", document["exclude"][index].line
            ) from None
    for path in (path for paths in (*config.groups().values(), config.advisories) for path in paths):
        if not Path(os.path.realpath(root / path)).is_relative_to(root):
            raise _error(f"{path} leads outside the repository, through a link")
    return config
