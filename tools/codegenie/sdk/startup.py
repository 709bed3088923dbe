"""Makes an action's process start and end sooner. It changes nothing in any other process."""

import atexit
import gc
import os

if os.environ.get("CODEGENIE_ACTION"):
    # An action builds up facts and exits, so looking for cycles is nearly all waste, above all at exit.
    gc.set_threshold(500_000)
    atexit.register(gc.freeze)
