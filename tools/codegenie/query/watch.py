"""Lets a server know that nothing in a repository has been touched, without looking at each file."""

import ctypes
import os
import sys
import time
from collections.abc import Iterable

# inotify(7): modify, attrib, moved_from, moved_to, create, delete, delete_self and move_self.
_EVENTS = 0x2 | 0x4 | 0x40 | 0x80 | 0x100 | 0x200 | 0x400 | 0x800
# A network or shared folder reports no changes made from its other side, so silence counts for this long only.
_TRUSTED_SECONDS = 5


class Watch:
    """It is never quiet where there is no inotify, or where the user has no watches left."""

    def __init__(self) -> None:
        self._libc = ctypes.CDLL(None)
        self._descriptor = self._libc.inotify_init1(os.O_NONBLOCK | os.O_CLOEXEC) if sys.platform == "linux" else -1
        self._quiet_until = 0.0

    def _drain(self) -> bool:
        heard = False
        try:
            while os.read(self._descriptor, 1 << 16):
                heard = True
        except BlockingIOError:
            pass
        return heard

    def is_quiet(self) -> bool:
        """Whether nothing has happened since `cover`. The kernel queues an event before the write returns."""
        if self._descriptor < 0 or self._drain():
            self._quiet_until = 0.0
        return time.monotonic() < self._quiet_until

    def cover(self, places: Iterable[str]) -> None:
        """Watches these files and folders, and the files in those folders. For one that is absent, its folder."""
        if self._descriptor < 0:
            return
        for place in places:
            nearest = place
            while self._libc.inotify_add_watch(self._descriptor, os.fsencode(nearest), _EVENTS) < 0:
                if os.path.exists(nearest):
                    return
                nearest = os.path.dirname(nearest)
        self._quiet_until = time.monotonic() + _TRUSTED_SECONDS

    def close(self) -> None:
        if self._descriptor >= 0:
            os.close(self._descriptor)
            self._descriptor = -1
