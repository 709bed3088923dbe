"""Types that tell redaction what a string is. They need no pydantic, so records that queries load can use them."""

from typing import Annotated

VERBATIM = "codegenie:verbatim"

# An identifier, digest or reference. It is searched for known secrets, but never judged by its entropy.
Verbatim = Annotated[str, VERBATIM]
# Relative to the repository, with "/". The root is ".".
RepoPath = Annotated[str, VERBATIM]
