"""Lets a server know that nothing in a repository has been touched, without looking at each file."""

import ctypes
import os
import sys
import time
from collections.abc import Sequence
from pathlib import Path

# inotify(7): modify, attrib, close_write, moved_from, moved_to, create, delete, delete_self and move_self.
_EVENTS = 0x2 | 0x4 | 0x8 | 0x40 | 0x80 | 0x100 | 0x200 | 0x400 | 0x800
# statfs(2): ext4, XFS, Btrfs, ZFS, F2FS, tmpfs and overlayfs. A network folder keeps quiet about its other side.
_LOCAL_FILE_SYSTEMS = {0xEF53, 0x58465342, 0x9123683E, 0x2FC12FC1, 0xF2F52010, 0x01021994, 0x794C7630}
# A write through a memory map goes unreported, so silence counts for this long only.
_TRUSTED_SECONDS = 60


def _share_of_watches() -> int:
    """The user's editor needs some too."""
    try:
        return int(Path("/proc/sys/fs/inotify/max_user_watches").read_text()) // 2
    except OSError:
        return 0


class Watch:
    """It is never quiet without inotify, on a file system that is not local, or where the user has no watches left."""

    def __init__(self) -> None:
        self._libc = ctypes.CDLL(None)
        self._descriptor = self._libc.inotify_init1(os.O_NONBLOCK | os.O_CLOEXEC) if sys.platform == "linux" else -1
        self._quiet_until = 0.0

    def _is_local(self, root: Path) -> bool:
        status = (ctypes.c_ulong * 32)()  # Room for a struct statfs, whose first field is the type.
        return self._libc.statfs(os.fsencode(root), status) == 0 and status[0] & 0xFFFFFFFF in _LOCAL_FILE_SYSTEMS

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

    def cover(self, root: Path, places: Sequence[str]) -> None:
        """Watches these files and folders, and the files in those folders. For one that is absent, its folder."""
        self._quiet_until = 0.0
        if self._descriptor < 0 or not self._is_local(root) or len(places) > _share_of_watches():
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
