"""Turns one scenario's system calls into names that are the same on each run."""

import posixpath
import re
from collections import defaultdict
from typing import NamedTuple

from codegenie.delivery.docker.build_context import absolute
from codegenie.delivery.images import certificate_places as places
from codegenie.delivery.images.image_files import File, Folder
from codegenie.syntax.programs import is_shell, program_name, shell_call
from probes.container.runtime_trace.rootfs import RootFileSystem
from probes.container.runtime_trace.strace import Call

_KERNEL_FILES = re.compile(r"/(?:proc|sys|dev(?!/shm/))(?:/|$)")
_TEMPORARY_FOLDERS = ("/tmp/", "/var/tmp/", "/dev/shm/")
_VARYING = re.compile(r"(?<![A-Za-z])[0-9a-f][0-9a-f-]{7,}(?![A-Za-z])|\d+")
_LIBRARY = re.compile(r"\.(?:so(?:\.\d+)*|node)$")
_WRITING = {"O_WRONLY", "O_RDWR", "O_CREAT", "O_TRUNC"}
_PORT = re.compile(r"sin6?_port=htons\((\d+)\)")
_LONGEST_COMMAND = 1000


class Shell(NamedTuple):
    shell: str
    command: str | None
    started_by: str | None


class _Process(NamedTuple):
    program: str | None
    folder: str
    starter: str | None = None  # What a shell that it becomes is said to be started by.


class Observations:
    def __init__(self, rootfs: RootFileSystem, environment: dict[str, str]) -> None:
        self._rootfs = rootfs
        self._search_path = {
            absolute(None, folder) for folder in environment["PATH"].split(":") if folder.startswith("/")
        }
        self._named = [path for name, value in environment.items() if (path := places.named_by(name, value))]
        self._found: defaultdict[str, set[str]] = defaultdict(set)
        self._shells: set[Shell] = set()
        self._generated: set[str] = set()  # Names that the program made up, as mkstemp does.
        self._not_found: defaultdict[str, set[str]] = defaultdict(set)  # A name -> the folders that lacked it.
        self._not_started: set[str] = set()
        self._protocols: dict[str, str] = {}  # By socket.
        self._bound: dict[str, str] = {}

    def read(self, calls: list[Call], first_pid: int, workdir: str) -> bool:
        """Takes in one sandbox's calls, and says whether its command was started."""
        parents = {child: call.pid for call in calls if (child := call.child())}
        processes = {first_pid: _Process(None, workdir)}
        for call in calls:
            # A child may run before the call that made it has returned.
            process = processes.get(call.pid) or processes.get(parents.get(call.pid, 0))
            if call.pid == parents.get(first_pid) or not process:
                continue
            if call.name.startswith("execve"):
                process = self._execute(call, process)
            elif child := call.child():
                processes.setdefault(child, process)
            elif process.program:  # Until then it is bwrap that runs.
                process = self._use(call, process)
            processes[call.pid] = process
        return processes[first_pid].program is not None

    def _execute(self, call: Call, process: _Process) -> _Process:
        if not (strings := call.strings()):
            return process
        (folder, name), *rest = strings
        path, arguments = absolute(folder or process.folder, name), [text for _, text in rest]
        if not call.succeeded:
            if "ENOENT" in call.remark:
                self._not_started.add(path)
            return process
        if path == "/proc/self/exe":  # So BusyBox starts its applets.
            applets = (absolute(folder, arguments[0]) for folder in sorted(self._search_path) if arguments)
            path = next(filter(self._rootfs.files.find, applets), process.program or path)
        interpreter = self._rootfs.interpreter(path)
        self._found["binaries_executed"].update(filter(None, (path, interpreter)))
        self._found["shared_libraries"].update(filter(None, [self._rootfs.loader(interpreter or path)]))
        if interpreter and is_shell(interpreter):
            self._shells.add(Shell(interpreter, path, process.starter))
        elif is_shell(path) or (arguments[1:] and is_shell(arguments[1]) and path.endswith("/busybox")):
            text, script = shell_call(arguments[not is_shell(path) :] or [path])
            self._shells.add(Shell(path, text or script, process.starter))
        is_on_its_way = program_name(interpreter or "") == "env"
        return process._replace(program=path, starter=process.starter if is_on_its_way else path)

    def _use(self, call: Call, process: _Process) -> _Process:
        paths = [absolute(folder or process.folder, name) for folder, name in call.strings()]
        if call.name in ("socket", "bind", "listen", "connect"):
            self._use_socket(call)
        elif not call.succeeded:
            if paths and "ENOENT" in call.remark and posixpath.dirname(paths[0]) in self._search_path:
                self._not_found[posixpath.basename(paths[0])].add(posixpath.dirname(paths[0]))
        elif call.name in ("chdir", "fchdir"):
            return process._replace(folder=paths[0] if paths else call.descriptor() or process.folder)
        elif paths and call.name.startswith("mkdir") and paths[0].startswith(_TEMPORARY_FOLDERS):
            self._generated.add(paths[0])
        elif paths and call.name.startswith("rename"):
            self._found["files_written"].add(paths[-1])
        elif paths and call.name.startswith(("open", "creat")):
            self._open(paths[0], call.flags() | ({"O_CREAT"} if call.name == "creat" else set()))
        return process

    def _open(self, path: str, flags: set[str]) -> None:
        if (
            _KERNEL_FILES.match(path)
            or flags & {"O_DIRECTORY", "O_PATH"}
            or isinstance(self._rootfs.files.find(path), Folder)
        ):
            return
        if {"O_CREAT", "O_EXCL"} <= flags:
            self._generated.add(path)
        if flags & _WRITING:
            self._found["files_written"].add(path)
        elif _LIBRARY.search(path):
            self._found["shared_libraries"].add(path)
        else:
            self._found["files_read"].add(path)
            if self._holds_certificates(path):
                self._found["certificate_paths"].add(path)

    def _holds_certificates(self, path: str) -> bool:
        if places.FILE_NAME.fullmatch(path) or places.BUNDLE.fullmatch(path) or path in self._named:
            return b"PRIVATE KEY-----" not in (head := self._rootfs.head(path)) or b"CERTIFICATE-----" in head
        return bool(re.search(rb"(?m)^-----BEGIN (?:TRUSTED )?CERTIFICATE-----", self._rootfs.head(path)))

    def _use_socket(self, call: Call) -> None:
        handle, port = call.descriptor() or "", _PORT.search(call.arguments)
        protocol, address = self._protocols.get(handle, "tcp"), next((text for _, text in call.strings()), "")
        if call.name == "socket":
            self._protocols[call.remark.strip("<>")] = "udp" if "SOCK_DGRAM" in call.flags() else "tcp"
        elif call.name == "listen" and call.succeeded and handle in self._bound:
            self._found["ports"].add(self._bound[handle])
        elif call.name == "bind" and call.succeeded and port:
            self._bound[handle] = f"{int(port[1]) or '*'}/{protocol}"
            if protocol == "udp" and port[1] != "0":
                self._found["ports"].update([self._bound[handle]])
        elif call.name == "connect" and port:
            # Resolvers connect to the stand-in name server, and to loopback addresses to rank them.
            if not (protocol == "udp" and address.removeprefix("::ffff:") in ("127.0.0.1", "::1")):
                self._found["endpoints"].add(f"{f'[{address}]' if ':' in address else address}:{port[1]}/{protocol}")
        elif call.name == "connect" and "AF_UNIX" in call.flags() and "/nscd/" not in address:
            self._found["endpoints"].add(f"unix:{address}")

    def _stable(self, path: str) -> str:
        """Puts * for what varies in a name that the image does not hold."""
        real, stable = "", ""
        for name in path.split("/")[1:]:
            real += f"/{name}"
            if real in self._generated:
                stable += "/*"
            else:
                stable += "/" + (name if self._rootfs.files.find(real) else _VARYING.sub("*", name))
        return stable

    def _missing_programs(self) -> set[str]:
        executed = {posixpath.basename(path) for path in self._found["binaries_executed"]}
        tried = defaultdict(set, {name: set(folders) for name, folders in self._not_found.items()})
        for path in self._not_started:
            tried[posixpath.basename(path)].add(posixpath.dirname(path))
        searched = {name for name, folders in tried.items() if folders >= self._search_path} - executed
        missing = set(searched)
        for path in self._not_started:
            if isinstance(
                self._rootfs.files.find(path), File
            ):  # Then it is what the kernel needs for it that is missing.
                missing.add(self._rootfs.interpreter(path) or self._rootfs.loader(path) or path)
            elif posixpath.basename(path) not in searched | executed:
                missing.add(path)
        return missing

    def names(self) -> dict[str, set[str]]:
        """By the field of the facts that lists them."""
        found = {
            field: {self._stable(name) if name.startswith("/") else name for name in names}
            for field, names in self._found.items()
        }
        return found | {"binaries_missing": self._missing_programs()}

    def shells(self) -> set[Shell]:
        def stable(text: str | None) -> str | None:
            for path in sorted(self._generated, key=len, reverse=True):
                text = text and text.replace(path, self._stable(path))
            # Cut between words, so that a secret is never left too short to be recognized.
            return (
                text[:_LONGEST_COMMAND].rpartition(" ")[0] + " ..." if text and len(text) > _LONGEST_COMMAND else text
            )

        return {Shell(shell, stable(command), stable(started_by)) for shell, command, started_by in self._shells}
