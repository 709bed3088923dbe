import pytest

from tests.support.repository import as_people_save_it

SCRIPT = """\
#!/usr/bin/env bash
set -euo pipefail
trap 'kill $child' SIGTERM 2
trap - HUP
migrate() { eval 'psql "$URL" -f schema.sql'; }
if [[ -n "${URL//x/y}" ]]; then migrate; fi
exec 2>&1
host=$(hostname -f)
exec gosu app "$@"
"""


@pytest.fixture
def entrypoint(gather):
    def run(instructions, files=None, at="Dockerfile"):
        context = gather({at: f"FROM base\n{instructions}\n", **(files or {})}, "entrypoint")
        return context.raw("entrypoint")["entrypoints"][0]

    return run


@pytest.fixture
def script(entrypoint):
    return lambda text: entrypoint('COPY run.sh /\nENTRYPOINT ["/run.sh"]', {"run.sh": text})["starts"]


def lines(mentions):
    return {each["name"]: each["line"] for each in mentions}


def test_a_script_is_described(script):
    found = script(SCRIPT)
    assert (found["path"], found["interpreter"], found["exec_line"], found["crlf"]) == ("run.sh", "bash", 9, False)
    assert lines(found["bash_features"]) == {"pipefail": 2, "[[ ]]": 6, "${name/a/b}": 6}
    assert lines(found["traps"]) == {"INT": 3, "TERM": 3}
    assert lines(found["programs"]) == {"psql": 5, "hostname": 8, "gosu": 9}


@pytest.mark.parametrize("variant", as_people_save_it(""))
def test_it_reads_the_same_however_it_was_saved_but_notes_crlf(script, variant):
    assert script(as_people_save_it(SCRIPT)[variant]) == script(SCRIPT) | {"crlf": variant == "crlf"}


@pytest.mark.parametrize(
    ("text", "feature"),
    [
        ("a=(1 2)", "arrays"),
        ("cat <<< x", "<<<"),
        ("diff <(a) b", "<( )"),
        ("function f { :; }", "function"),
        ("source ./env", "source"),
        ("(( n++ ))", "(( ))"),
        ("cp a.{x,y}", "brace expansion"),
        ("echo {1..3}", "brace expansion"),
        ("echo ${A:0:2}", "${name:offset}"),
        ("echo ${!A}", "${!name}"),
        ("a &>/dev/null", "&>"),
        ("A+=b", "+="),
        ("echo $RANDOM", "$RANDOM"),
        (": </dev/tcp/db/5432", "/dev/tcp"),
        ("""[ "$a" = "${b:-c}" ] && echo "[[ ${d%/*} {x,y}" '<<<' $((1 + 2)) # [[ x ]]""", None),
        ("cat <<EOF\n[[ a ]]\nEOF\nf() { . ./env; }; find . -exec rm {} +", None),
    ],
)
def test_bash_features_are_told_from_posix(script, text, feature):
    assert list(lines(script(f"#!/bin/sh\n{text}\n")["bash_features"])) == [feature] * bool(feature)


@pytest.mark.parametrize(
    ("instructions", "command", "program"),
    [
        ("", [], None),
        ('ENTRYPOINT ["a"]\nCMD ["b"]', ["a", "b"], "a"),
        ('ENTRYPOINT a\nCMD ["b"]', ["/bin/sh", "-c", "a"], "a"),
        ('ENTRYPOINT []\nCMD ["b"]', ["b"], "b"),
        ('ENTRYPOINT ["tini", "-g", "--"]\nCMD b', ["tini", "-g", "--", "/bin/sh", "-c", "b"], "b"),
        ('SHELL ["bash", "-eo", "pipefail", "-c"]\nCMD a && X=$(c) exec b', None, "b"),
        ('CMD ["env", "A=1", "gosu", "app", "b"]', None, "b"),
        ('CMD a\nSHELL ["bash", "-c"]', ["/bin/sh", "-c", "a"], "a"),
        ('CMD ["--verbose"]', ["--verbose"], None),
        ('CMD ["bash"]', ["bash"], "bash"),
    ],
)
def test_entrypoint_and_cmd_combine_as_in_docker(entrypoint, instructions, command, program):
    found = entrypoint(instructions)
    assert found["program"] == program
    assert command in (None, found["command"])


@pytest.mark.parametrize(
    ("instructions", "path"),
    [
        ('WORKDIR /app\nCOPY . .\nCMD ["node", "-r", "./x.js", "src/main.js"]', "api/src/main.js"),
        ("COPY src /srv\nCMD cd /srv && node main.js", "api/src/main.js"),
        ('COPY scripts/*.sh /usr/local/bin/\nENTRYPOINT ["go.sh"]', "api/scripts/go.sh"),
        ('COPY scripts/go.sh /opt/bin/renamed\nENV PATH=/opt/bin:$PATH\nCMD ["renamed"]', "api/scripts/go.sh"),
        ('COPY api/scripts/go.sh /\nCMD ["sh", "go.sh"]', "api/scripts/go.sh"),
        ('COPY --parents scripts/go.sh /x/\nCMD ["/x/scripts/go.sh"]', "api/scripts/go.sh"),
        ('COPY . /build\nFROM other\nCOPY --from=0 /build/scripts /bin\nCMD ["go.sh"]', "api/scripts/go.sh"),
        ('COPY . /app\nCMD ["node", "/app/dist/main.js"]', None),
        ('COPY src /app\nCOPY --from=tools /made/main.js /app/\nCMD ["node", "/app/main.js"]', None),
        ('COPY ../../outside.sh /\nCMD ["/outside.sh"]', "outside.sh"),
    ],
)
def test_the_started_file_is_followed_back_through_copies(entrypoint, instructions, path):
    files = {"api/src/main.js": "", "api/scripts/go.sh": "#!/bin/sh\n", "outside.sh": "", "scripts/go.sh": ""}
    assert entrypoint(instructions, files, "api/Dockerfile")["starts"].get("path") == path


def test_a_file_of_another_possible_context_is_only_a_candidate(entrypoint):
    found = entrypoint('COPY . /app\nCMD ["/app/run.sh"]', {"run.sh": ""}, "ops/Dockerfile")["starts"]
    assert (found["kind"], found["candidates"]) == ("unknown", ["run.sh"])


def test_a_broken_or_unread_script_is_a_warning(gather):
    files = {"a/Dockerfile": 'FROM a\nCOPY . /\nCMD ["/x.sh"]', "a/x.sh": "#!/bin/sh\nif then ((\n"}
    context = gather(files | {"b/Dockerfile": 'FROM a\nCOPY . /\nCMD ["sh", "boot"]', "b/boot": ""}, "entrypoint")
    assert [each[:2] for each in context.warnings("entrypoint")] == [
        ("parse_error", "a/x.sh"),
        ("undeclared_input", "b/Dockerfile"),
    ]


def test_it_is_skipped_without_a_dockerfile(gather):
    assert gather({"run.sh": SCRIPT}, "entrypoint").status("entrypoint")["reason"] == "no_inputs"
