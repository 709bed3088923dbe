"""Types for the files that users write."""

from typing import Annotated

from pydantic import BeforeValidator

from codegenie_schemas.base import Verbatim

# A list of names or globs, of which a lone one may be written without brackets.
Names = Annotated[list[Verbatim], BeforeValidator(lambda value: [value] if isinstance(value, str) else value)]
