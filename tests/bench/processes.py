"""Watches the processes that the benchmark started, and ends them before they can bring the machine down."""

import contextlib
import os
import shutil
import threading
from collections import Counter
from pathlib import Path

import psutil

_SAMPLE_SECONDS = 0.1
_MOST_BYTES = 6e9
_LEAST_FREE_DISK = 2e9


def _family(pids):
    """Each of these and of their descendants, with its resident bytes."""
    pending = [(pid, None) for pid in pids]
    while pending:
        with contextlib.suppress(psutil.Error, OSError):
            pid, parents_program = pending.pop()
            process = psutil.Process(pid)
            program = process.exe()
            # Between its fork and its exec, a child of the JVM shows the JVM's memory as its own.
            if not (program == parents_program and program.endswith("/java")):
                yield pid, process.memory_info().rss
            # psutil's children() reads every process of the machine, which would slow what is timed.
            for thread in os.listdir(f"/proc/{pid}/task"):
                with contextlib.suppress(OSError), open(f"/proc/{pid}/task/{thread}/children") as children:
                    pending += [(int(child), program) for child in children.read().split()]


def resident_bytes(pids):
    return sum(resident for _, resident in _family(pids))


def handles(pids):
    counts = Counter()
    for pid, _ in _family(pids):
        with contextlib.suppress(OSError):
            for descriptor in Path(f"/proc/{pid}/fdinfo").iterdir():
                counts["open files"] += 1
                with contextlib.suppress(OSError):
                    counts["inotify watches"] += descriptor.read_text().count("inotify wd:")
    return counts


def _kill_trees(pids):
    for pid in pids:
        with contextlib.suppress(psutil.Error):
            for process in [psutil.Process(pid), *psutil.Process(pid).children(recursive=True)]:
                process.kill()


@contextlib.contextmanager
def watched(own_pids, folder, count=lambda _: Counter()):
    """Yields the peaks so far: of `bytes`, and of whatever `count` finds for the processes once a second."""
    peaks, done = Counter(), threading.Event()

    def sample():
        samples = 0
        while not done.wait(_SAMPLE_SECONDS):
            pids, samples = own_pids(), samples + 1
            now = Counter(bytes=resident_bytes(pids)) + (count(pids) if samples % 10 == 0 else Counter())
            peaks.update(now - peaks)
            if now["bytes"] > _MOST_BYTES or shutil.disk_usage(folder).free < _LEAST_FREE_DISK:
                print(f"Stopped at {now['bytes'] / 1e9:.1f} GB of memory, or for want of disk", flush=True)
                _kill_trees(pids)

    threading.Thread(target=sample).start()
    try:
        yield peaks
    finally:
        done.set()
