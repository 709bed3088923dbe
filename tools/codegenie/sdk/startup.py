"""Makes an action's process start and end sooner. It changes nothing in any other process."""

import atexit
import gc
import os
import sys
from types import ModuleType

if os.environ.get("CODEGENIE_ACTION"):
    # An action builds up facts and exits, so looking for cycles is nearly all waste, above all at exit.
    gc.set_threshold(500_000)
    atexit.register(gc.freeze)

    # An action has no pydantic plugins, and finding that out imports a fifth of all that a small probe does.
    _loader = sys.modules["pydantic.plugin._loader"] = ModuleType("pydantic.plugin._loader")
    vars(_loader).update(get_plugins=tuple)
