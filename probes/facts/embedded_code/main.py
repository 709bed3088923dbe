"""Skims the code in templates and in scripts without an extension."""

from codegenie import sdk
from codegenie.languages.embedded import extract

if __name__ == "__main__":
    sdk.run_extractor(extract)
