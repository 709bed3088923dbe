"""The shapes of everything that codegenie writes and reads. Import the module that you need."""

from typing import Final

SCHEMA_VERSION: Final = "1.0"
