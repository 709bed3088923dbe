import pytest

from codegenie import sdk
from codegenie.delivery.images.image_layout import open_image
from probes.container.runtime_trace.observations import Observations, Shell
from probes.container.runtime_trace.rootfs import RootFileSystem
from probes.container.runtime_trace.strace import calls
from tests.support.images import ImageOf

# 10 is bwrap, and 11 the sandbox's first process.
TRACE = r"""10 execve("/usr/bin/bwrap", ["bwrap"], 0x1 /* 5 vars */) = 0
10 clone(child_stack=NULL, flags=CLONE_NEWNS|SIGCHLD) = 11
11 openat(AT_FDCWD</>, "/oldroot/host-file", O_RDONLY) = 3</oldroot/host-file>
11 execve("/usr/bin/app", ["app"], 0x1 /* 2 vars */) = -1 ENOENT (No such file or directory)
11 execve("/bin/app", ["app"], 0x1 /* 2 vars */) = 0
10 openat(AT_FDCWD</>, "/host-file", O_RDONLY) = 3</host-file>
11 openat(5</etc/a\76b>, "gr\303\274n \"O_WRONLY\") = 1", O_RDONLY) = 3</etc/x>
11 openat(AT_FDCWD</srv>, "/proc/11/stat", O_RDONLY) = 3</proc/11/stat>
11 openat(AT_FDCWD</srv>, "absent", O_RDONLY) = -1 ENOENT (No such file or directory)
11 chdir("/bin")                    = 0
11 vfork( <unfinished ...>
12 execve("./sh", ["sh", "-ec", "echo \"a\"\n"], 0x1 /* 2 vars */ <unfinished ...>
11 <... vfork resumed>)             = 2 /* 12 in strace's PID NS */
12 <... execve resumed>)            = 0
11 clone3({flags=CLONE_VM|CLONE_THREAD} => {parent_tid=[3 /* 13 in strace's PID NS */]}, 88) = 3 /* 13 in strace's PID NS */
13 socket(AF_INET6, SOCK_DGRAM|SOCK_CLOEXEC, IPPROTO_IP) = 7<socket:[99]>
13 bind(7<socket:[99]>, {sa_family=AF_INET6, sin6_port=htons(8125), inet_pton(AF_INET6, "::", &sin6_addr)}, 28) = 0
13 connect(8<socket:[98]>, {sa_family=AF_INET6, sin6_port=htons(443), inet_pton(AF_INET6, "2001:db8::1", &sin6_addr)}, 28) = -1 ENETUNREACH (Network is unreachable)
13 execve("/bin/next", ["next"], 0x1 /* 2 vars */ <pid changed to 11 ...>
11 <... execve resumed>)            = 0
11 openat(AT_FDCWD</bin>, "cut sho
"""


@pytest.fixture
def rootfs(tmp_path):
    files = {"etc/passwd": "root:x:0:0::/root:/bin/sh\nweb:x:101:102::/home/web:\n", "etc/group": "staff:x:50:\n"}
    with open_image([sdk.SourceFile("@image/a", "given", str(ImageOf(files).layout(tmp_path)))]) as image:
        return RootFileSystem(image, tmp_path / "store")


def test_a_trace_gives_what_the_image_did_and_nothing_of_the_sandbox(rootfs):
    observations = Observations(rootfs, {"PATH": "/usr/bin:/bin"})
    assert observations.read(list(calls(TRACE.splitlines())), 11, "/srv")
    assert {field: names for field, names in observations.names().items() if names} == {
        "binaries_executed": {"/bin/app", "/bin/sh", "/bin/next"},
        "files_read": {'/etc/a>b/grün "O_WRONLY") = *'},
        "ports": {"8125/udp"},
        "endpoints": {"[2001:db8::1]:443/tcp"},
    }
    assert observations.shells() == {Shell("/bin/sh", 'echo "a"\n', "/bin/app")}


@pytest.mark.parametrize(
    ("user", "account"),
    [
        ("", (0, 0, "/root")),
        ("web", (101, 102, "/home/web")),
        ("101:staff", (101, 50, "/home/web")),
        ("65532:7", (65532, 7, "/")),
        ("nobody", None),
    ],
)
def test_the_user_is_looked_up_in_the_image(rootfs, user, account):
    assert rootfs.account(user) == account
