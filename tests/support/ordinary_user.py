"""Runs commands as a user who is not root, and whose home folder starts empty."""

import os
import pwd
import subprocess
import sys


class OrdinaryUser:
    """`nobody`, with the system's Python, if the tests run as root. Else whoever runs them."""

    def __init__(self, base):
        self.base, self.home = base, base / "home"
        self.home.mkdir()
        self._account = pwd.getpwnam("nobody") if os.geteuid() == 0 else None
        # A version manager's Python lies in root's home, and its shim needs the real HOME.
        self.python = "/usr/bin/python3" if self._account else sys.executable
        inherited = (name for name in os.environ if not name.startswith(("CODEGENIE_", "XDG_", "PYTHON", "CLAUDE_")))
        self._environment = {name: os.environ[name] for name in inherited} | {
            "HOME": str(self.home),
            "PATH": f"{os.path.dirname(self.python)}:{os.environ['PATH']}",
            **(dict.fromkeys(("USER", "LOGNAME"), "nobody") if self._account else {}),
        }
        self.give(base)

    def give(self, folder):
        if self._account:
            subprocess.run(["chown", "-R", f"{self._account.pw_uid}:{self._account.pw_gid}", folder], check=True)
        return folder

    def run(self, *command, cwd, check=True):
        """Returns all that it printed."""
        account = self._account
        identity = {"user": account.pw_uid, "group": account.pw_gid, "extra_groups": []} if account else {}
        done = subprocess.run(
            command,
            cwd=cwd,
            env=self._environment,
            capture_output=True,
            text=True,
            timeout=900,
            check=False,
            **identity,
        )
        assert done.returncode == 0 or not check, done.stdout[-3000:] + done.stderr[-3000:]
        return done.stdout + done.stderr
