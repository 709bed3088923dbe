"""The main file of each `py_test`."""

import os
import sys

import pytest

if __name__ == "__main__":
    os.chdir("checkout")
    os.environ["CODEGENIE_CACHE"] = os.environ["HYPOTHESIS_STORAGE_DIRECTORY"] = os.environ["TEST_TMPDIR"]
    sys.exit(pytest.main(["-p", "no:cacheprovider", f"--junitxml={os.environ['XML_OUTPUT_FILE']}", *sys.argv[1:]]))
