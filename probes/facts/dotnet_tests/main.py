"""The stream `dotnet_tests`: the framework of each .NET file that holds tests, told by their attributes."""

import re

from codegenie import sdk

_FRAMEWORKS = {
    "Fact": "xunit",
    "Theory": "xunit",
    "Test": "nunit",
    "TestCase": "nunit",
    "TestCaseSource": "nunit",
    "TestMethod": "mstest",
}
_ATTRIBUTE = re.compile(
    r"(?m)^(?:[^\n\"/]{0,200}?[{\]])?[ \t]*+(?:\[<?|<)(?:[^\n\]]{0,200}?, *)?(?:\w++\.)*+(?:\w*?(Fact|Theory|TestMethod)|(Test|TestCase|TestCaseSource))[\](,>]"
)


def extract(file: sdk.SourceFile) -> dict[str, object]:
    text = file.text()
    found = _ATTRIBUTE.search(text) if "Test" in text or "Fact" in text or "Theory" in text else None
    if not found:
        return {}
    return {"dotnet_tests": "nunit" if "NUnit.Framework" in text else _FRAMEWORKS[found[1] or found[2]]}


if __name__ == "__main__":
    sdk.run_extractor(extract)
