"""Parses each source file once, for all the streams."""

from codegenie import sdk
from codegenie.languages.streams import streams_of

if __name__ == "__main__":
    sdk.run_extractor(streams_of)
