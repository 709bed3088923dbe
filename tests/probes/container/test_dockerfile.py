import pytest

from tests.support.repository import as_people_save_it, fake_secret

SERVICE = """\
# syntax=docker/dockerfile:1
ARG NODE="20"
FROM --platform=$BUILDPLATFORM node:${NODE}-slim AS Base
ENV PORT=8080 GREETING="grüß dich"
WORKDIR /srv
USER node
CMD ["node", "server.js"]

FROM golang:1.22
RUN --mount=type=cache,target=/go go build \\
    # a comment && more
    && echo "a; b"

FROM base
WORKDIR app
COPY --from=1 --chown=node /out ./
EXPOSE $PORT 53/UDP
HEALTHCHECK --interval=5s CMD curl -f localhost
"""


@pytest.fixture
def stages(gather):
    return lambda text: gather({"Dockerfile": text}, "dockerfile").raw("dockerfile")["dockerfiles"][0]["stages"]


def test_a_stage_inherits_settings_but_not_steps(stages):
    base, builder, final = stages(SERVICE)
    assert (base["name"], base["base_image"], base["platform"]) == ("base", "node:20-slim", "$BUILDPLATFORM")
    assert builder["run"] == ["go build", 'echo "a; b"']
    assert builder["run_steps"][0]["mounts"] == ["type=cache,target=/go"]
    assert (builder["user"], builder["env"]) == (None, {})
    assert (final["inherits_from"], final["base_image"], final["user"]) == ("base", "node:20-slim", "node")
    assert (final["workdir"], final["expose"], final["run"]) == ("/srv/app", ["8080/tcp", "53/udp"], [])
    assert final["cmd"] == {"form": "exec", "command": ["node", "server.js"], "line": 7}
    assert final["healthcheck"]["test"]["command"] == ["curl -f localhost"]
    assert [(copy["from"], copy["sources"], copy["flags"]) for copy in final["copy"]] == [
        ("1", ["/out"], {"chown": "node"})
    ]


@pytest.mark.parametrize("variant", as_people_save_it(""))
def test_it_reads_the_same_however_it_was_saved(stages, variant):
    assert stages(as_people_save_it(SERVICE)[variant]) == stages(SERVICE)


@pytest.mark.parametrize(
    ("written", "value"),
    [
        ("${UNSET:-fallback}", "fallback"),
        ("${V:-fallback}", "1.2.3"),
        ("${EMPTY:-fallback}", "fallback"),
        ("${EMPTY-fallback}", ""),
        ("${V:+set}${UNSET:+set}", "set"),
        ("${UNSET:-${V}}", "1.2.3"),
        ("${V%.*}", "1.2"),
        ("${V%%.*}", "1"),
        ("${V##*.}", "3"),
        ("${V//./-}", "1-2-3"),
        ("/opt/bin:$PATH", "/opt/bin:$PATH"),
        ("'$V'\\$V\"$V\"", "$V$V1.2.3"),
        ('"C:\\tools"', "C:\\tools"),
    ],
)
def test_variables_expand_as_the_builder_expands_them(stages, written, value):
    assert stages(f"FROM a\nARG V=1.2.3 EMPTY=\nENV X={written}\n")[0]["env"] == {"X": value}


def test_a_global_arg_reaches_a_stage_only_once_declared_there(stages):
    assert stages("ARG V=1\nFROM a\nENV A=$V\nARG V\nENV B=$V C=$B\n")[0]["env"] == {"A": "$V", "B": "1", "C": "$B"}


def test_onbuild_runs_in_the_next_stage_only(stages):
    base, child, grandchild = stages("FROM a AS b\nONBUILD RUN x\nONBUILD USER u\nFROM b AS c\nRUN y\nFROM c\n")
    assert (base["run"], base["user"], base["onbuild"]) == ([], None, ["RUN", "USER"])
    assert (child["run"], child["user"], grandchild["run"]) == (["x", "y"], "u", [])


def test_maintainer_sets_no_label(stages):
    assert stages("FROM a\nMAINTAINER team\n")[0]["labels"] == {}


def test_a_new_entrypoint_drops_an_inherited_cmd(stages):
    assert stages('FROM a AS b\nCMD ["x"]\nFROM b\nENTRYPOINT ["y"]\n')[1]["cmd"] is None


@pytest.mark.parametrize(
    ("instruction", "commands"),
    [
        ('RUN ["echo", "a b"]', ["echo 'a b'"]),
        ('RUN ["a"] # b', ['["a"]']),
        ("RUN << EOF\na\nEOF", ["a"]),
        ("RUN a; b || c | d", ["a", "b || c | d"]),
        ("RUN find . -exec rm {} \\; && x=$(a; b)", ["find . -exec rm {} \\;", "x=$(a; b)"]),
        ("RUN <<-EOF\n\tset -e # strict\n\ta &&\n\t  b \\\n c\n\tEOF", ["set -e", "a", "b c"]),
        ("RUN <<EOF\ncat <<END >f\nUSER x; y\nEND\nz\nEOF", ["cat <<END >f", "z"]),
        ("RUN python3 <<EOF\nfrom a import b\nEOF", ["python3 <<EOF"]),
        ("RUN <<EOF\n#!/usr/bin/env python\nprint(1)\nEOF", ["<<EOF"]),
        ('RUN echo "<<EOF" $((1<<2))', ['echo "<<EOF" $((1<<2))']),
    ],
)
def test_run_gives_one_entry_for_each_command(stages, instruction, commands):
    (stage,) = stages(f"FROM a\n{instruction}\nUSER last\n")
    assert (stage["run"], stage["user"]) == (commands, "last")


def test_a_bad_line_is_a_warning_and_the_rest_is_read(gather):
    context = gather(
        {"Dockerfile": "FROM a\nFORM b\nCOPY x\nUSER u\nRUN <<EOF\n", "Dockerfile.empty": ""}, "dockerfile"
    )
    lines = [(path, line) for _, path, line in context.warnings("dockerfile")]
    assert lines == [("Dockerfile", 2), ("Dockerfile", 3), ("Dockerfile", 5), ("Dockerfile.empty", None)]
    assert context.yaml["containerization"]["dockerfiles"][0]["user"] == "u"


def test_dockerfiles_are_told_from_files_with_similar_names(gather):
    real = ["Containerfile", "Dockerfile-dev", "Dockerfile.go", "api.dockerfile", "dockerfile", "x/web.Dockerfile"]
    others = {
        "Dockerfile.dockerignore": "a",
        "dockerfile.py": "from a\n",
        "Dockerfile.ts": "export {}",
        "dockerfiles.md": "a",
    }
    context = gather(dict.fromkeys(real, "FROM a\n") | others, "dockerfile")
    assert [found["path"] for found in context.raw("dockerfile")["dockerfiles"]] == real
    assert context.warnings("dockerfile") == []


def test_a_secret_is_not_carried_on_by_a_variable_or_an_argument(gather):
    secret = fake_secret(length=12)
    text = f'FROM a\nARG DB_PASSWORD={secret}\nENV URL=x-$DB_PASSWORD\nENV API_TOKEN {secret}\nCMD ["a", "--password", "{secret}"]\n'
    context = gather({"Dockerfile": text}, "dockerfile")
    assert not context.holds(secret)
    assert context.raw("envelope")["secrets_redacted"] == 4


def test_a_password_among_a_programs_arguments_is_taken_out(gather):
    secret = fake_secret(length=12)
    assert not gather({"Dockerfile": f'FROM a\nCMD ["curl", "-u", "ci:{secret}"]\n'}, "dockerfile").holds(secret)


def test_variables_that_double_forever_are_refused(gather):
    context = gather({"Dockerfile": "FROM a\nENV A=xx\n" + "ENV A=$A$A\n" * 60}, "dockerfile")
    assert context.warnings("dockerfile") == [("limit_exceeded", "Dockerfile", None)]
    assert context.status("dockerfile")["confidence"] == "low"


@pytest.mark.parametrize(
    "files",
    [
        {"Dockerfile": "FROM a\nRUN make && curl -u ci:%s x\n"},
        {"Dockerfile": 'FROM a\nENTRYPOINT ["app", "--password", "%s"]\n'},
        {"Dockerfile": "FROM a AS b\nENV DB_PASSWORD=%s\nFROM b\nCMD app\n"},
        {"compose.yaml": "services: {db: {image: a, environment: [DB_PASSWORD=%s]}}"},
        {"compose.yaml": "services: {db: {image: a}, app: {image: b, environment: {URL: 'pg://me:%s@db/x'}}}"},
        {"compose.yaml": "services: {db: {image: a, command: 'app --password %s'}}"},
        {"package.json": '{"scripts": {"test": "TOKEN=%s jest"}}'},
        {".github/workflows/a.yml": "on: push\njobs: {a: {steps: [{run: make && docker login -p %s}]}}"},
    ],
)
def test_a_secret_counts_once_however_many_fields_repeat_it(gather, files):
    context = gather({path: text % fake_secret(length=14) for path, text in files.items()})
    assert context.raw("envelope")["secrets_redacted"] == 1
