import pytest

from tests.support.repository import fake_secret

DOCKERFILE = """\
FROM golang AS build
RUN make
FROM debian AS base
RUN apt-get update && if [ -e x ]; then rm x; fi
FROM base
SHELL ["/bin/bash", "-c"]
RUN ["/app/warm", "up"]
RUN cat a | gzip
COPY run.sh /
HEALTHCHECK CMD curl -f localhost || exit 1
ENTRYPOINT ["/run.sh"]
CMD ["npm", "start"]
"""


@pytest.fixture
def uses(gather):
    def run(text):
        context = gather({"Dockerfile": text, "run.sh": '#!/bin/ash\nenvsubst <a >b\nexec "$@"\n'}, "shell_usage")
        fields = ("line", "when", "how", "shell", "programs")
        return [tuple(use[field] for field in fields) for use in context.raw("shell_usage")["image_uses"]]

    return run


def test_only_what_ends_up_in_the_image_counts(uses):
    assert uses(DOCKERFILE) == [
        (4, "build", "shell_form", "/bin/sh", ["apt-get", "rm"]),
        (8, "build", "shell_form", "/bin/bash", ["cat", "gzip"]),
        (10, "run", "shell_form", "/bin/bash", ["curl"]),
        (11, "run", "shell_script", "/bin/ash", ["envsubst"]),
        (12, "run", "script_runner", None, []),
    ]


@pytest.mark.parametrize(
    ("instructions", "how"),
    [
        ('CMD ["node", "server.js"]', []),
        ('ENTRYPOINT ["sh", "-c"]\nCMD ["a"]', ["explicit_shell"]),
        ('ENTRYPOINT ["tini", "--"]\nCMD ["yarn", "serve"]', ["script_runner"]),
        ('ENTRYPOINT ["tini", "--"]\nCMD a', ["shell_form"]),
        ("ENTRYPOINT a\nCMD b", ["shell_form"]),
        ('ENTRYPOINT ["/from-the-base-image.sh"]', ["shell_script"]),
        ('HEALTHCHECK CMD ["/check"]', []),
        ("HEALTHCHECK CMD a\nHEALTHCHECK NONE", []),
    ],
)
def test_a_shell_is_needed_in_more_ways_than_the_shell_form(uses, instructions, how):
    assert [use[2] for use in uses(f"FROM a\n{instructions}\n")] == how


NODE = 'import * as cp from "node:child_process";\n'
PYTHON = "import os, subprocess\n"
GO = 'package a\nimport run "os/exec"\nfunc f() { %s }'
JAVA = "class A { void f() { %s; } }"


@pytest.mark.parametrize(
    ("extension", "source", "expected"),
    [
        ("ts", NODE + "cp.exec(`cd ${a} && LANG=C git log`)", ("child_process.exec", True, "git")),
        ("ts", NODE + "cp.execSync(command)", ("child_process.execSync", True, None)),
        ("ts", NODE + 'cp.spawn("ffmpeg", ["-i", x])', ("child_process.spawn", False, "ffmpeg")),
        ("ts", NODE + 'cp.spawn("ls -l", {shell: true})', ("child_process.spawn", True, "ls")),
        ("ts", NODE + 'cp.spawn("ls", [], {shell: onWindows})', ("child_process.spawn", None, "ls")),
        ("ts", NODE + 'cp.spawn("sh", ["-c", "tar x " + f])', ("child_process.spawn", True, "tar")),
        ("ts", NODE + 'cp.spawn(a ? "x" : "y")', ("child_process.spawn", None, None)),
        ("ts", NODE + 'const run = promisify(cp.exec); run("id")', ("child_process.exec", True, "id")),
        ("ts", 'import cp = require("child_process"); cp.exec("id")', ("child_process.exec", True, "id")),
        ("js", 'const {exec: x} = require("child_process"); x("id")', ("child_process.exec", True, "id")),
        ("js", 'require("child_process").execFile("./a.sh")', ("child_process.execFile", True, "./a.sh")),
        ("js", 'import {execa} from "execa"; execa("git", ["log"])', ("execa.execa", False, "git")),
        ("js", 'import {$} from "zx"; await $`git log ${a}`', ("zx.$", True, "git")),
        ("ts", NODE + '/a/.exec("id"); db.exec("id"); exec("id") // cp.exec("id")', None),
        ("py", PYTHON + 'subprocess.run(["git", *rest], check=True)', ("subprocess.run", False, "git")),
        ("py", PYTHON + 'subprocess.run(args=["git"] + rest)', ("subprocess.run", False, "git")),
        ("py", PYTHON + 'subprocess.run(f"{tool} x", shell=True)', ("subprocess.run", True, None)),
        ("py", PYTHON + 'subprocess.run("git log".split())', ("subprocess.run", False, "git")),
        ("py", PYTHON + 'os.system("convert %s" % name)', ("os.system", True, "convert")),
        ("py", 'from subprocess import Popen as P\nP(["bash", "x.sh"])', ("subprocess.Popen", True, "x.sh")),
        ("py", PYTHON + 'run(["git"]); platform.system(); "os.system(1)"', None),
        ("go", GO % 'run.CommandContext(ctx, "git", "log")', ("exec.CommandContext", False, "git")),
        ("go", GO % 'run.Command("/bin/sh", "-c", `ps aux`)', ("exec.Command", True, "ps")),
        ("java", JAVA % 'Runtime.getRuntime().exec("ls -l")', ("Runtime.exec", False, "ls")),
        ("java", JAVA % 'Runtime r = Runtime.getRuntime(); r.exec(new String[] {"id"})', ("Runtime.exec", False, "id")),
        ("java", JAVA % 'new ProcessBuilder(List.of("sh", "-c", "id")).start()', ("ProcessBuilder", True, "id")),
        ("java", JAVA % 'var b = new ProcessBuilder(); b.command("id")', ("ProcessBuilder.command", False, "id")),
        ("kt", 'fun f() { ProcessBuilder("git", "log").start() }', ("ProcessBuilder", False, "git")),
        (
            "rs",
            'use std::process::{exit, Command};\nfn f() { Command::new("sh").arg("-c").arg("id"); }',
            ("process.Command.new", True, "id"),
        ),
        ("rs", 'use std::{fs, process::Command as C};\nfn f() { C::new("id"); }', ("process.Command.new", False, "id")),
        ("rs", 'fn f() { tokio::process::Command::new("id"); }', ("process.Command.new", False, "id")),
        ("rs", 'use clap::Command;\nfn f() { Command::new("app"); std::process::exit(1) }', None),
    ],
)
def test_a_call_that_starts_a_program_is_found_by_what_it_was_imported_as(gather, extension, source, expected):
    context = gather({f"a.{extension}": source}, "shell_usage")
    calls = context.raw("shell_usage")["shell_outs"] if "shell_usage" in context.yaml else []
    assert [(call["call"], call["shell"], call["program"]) for call in calls] == [expected] * bool(expected)


def test_the_summary_leaves_out_tests_and_arguments_and_names_what_was_not_read(gather):
    secret = fake_secret(length=12)
    call = f'{PYTHON}\nos.system("mysql -p{secret}")\n'
    context = gather({"app.py": call, "tests/test_app.py": call, "Job.cs": ""}, "shell_usage")
    summary = context.yaml["shell_usage"]
    assert [(each["path"], each["line"]) for each in summary["shell_outs"]] == [("app.py", 3)]
    assert (summary["shell_outs_in_tests"], summary["programs"], summary["languages_not_read"]) == (
        1,
        ["mysql"],
        ["csharp"],
    )
    assert not context.holds(secret)
