"""The setting `indexers`. The listing puts the config in the group `@indexers` when it turns one off."""

from collections.abc import Iterable

from codegenie import sdk

GROUP = "indexers"


def turned_off(files: Iterable[sdk.SourceFile]) -> set[str]:
    settings = (file.yaml()["indexers"] for file in files if file.group == GROUP)
    return {tool for setting in settings for tool, switch in setting.items() if not switch.boolean}
