"""The `probe` rule and the SDK, through probes that a consumer writes."""

import random
import re
import textwrap

import pytest

from tests.support.declarations import CHECKOUT, select
from tests.support.repository import fake_secret

LOAD = 'load("@rules_codegenie//rules:defs.bzl", "probe", "probe_binary", "repo_context")\n'


def module(**probes):
    """Each probe is (the body of its `gather`, its rule's attributes)."""
    files, build = {}, LOAD
    for name, (body, attributes) in probes.items():
        code = textwrap.indent(textwrap.dedent(body), "    ")
        files[f"{name}.py"] = f"import os\nfrom codegenie import sdk\ndef gather(probe):\n{code}\nsdk.run(gather)\n"
        build += f'probe_binary(name = "{name}_bin", srcs = ["{name}.py"], main = "{name}.py")\n'
        build += f'probe(name = "{name}", binary = ":{name}_bin", {attributes})\n'
    return {**files, "BUILD.bazel": build + f'repo_context(name = "repo_context", probes = {list(probes)})\n'}


FINE = ("return {'names': [file.path for file in probe.files]}", 'declared_inputs = ["Dockerfile"]')


def test_a_sandbox_holds_only_the_declared_inputs_and_no_network(consumer):
    body = """
        staged = [os.path.join(folder, name) for folder, _, names in os.walk("external", followlinks=True) for name in names]
        interfaces = [line.split(":")[0].strip() for line in open("/proc/net/dev") if ":" in line]
        routes = open("/proc/net/route").readlines()[1:]
        return {"staged": [open(path).read() for path in staged], "has_loopback": "lo" in interfaces, "routes": routes}
    """
    consumer.lay_out({**module(peek=(body, 'declared_inputs = ["a/*.txt"]')), "a/x.txt": "declared", "a/y.md": "other"})
    consumer.build()
    assert consumer.context().yaml["peek"] == {"staged": ["declared"], "has_loopback": True, "routes": []}


def test_a_crash_gives_a_partial_context_and_is_cached(consumer):
    secret = fake_secret(length=12)
    crashing = ("raise KeyError(probe.files[0].text())", 'declared_inputs = ["input"]')
    reader = ("return {'upstream': probe.facts_of('crashing', None)}", 'deps = [":crashing"]')
    consumer.lay_out({**module(fine=FINE, crashing=crashing, reader=reader), "input": secret})
    consumer.build()
    context = consumer.context()
    assert (context.yaml["gather_status"], context.yaml["fine"]) == ("partial", {"names": ["Dockerfile"]})
    assert context.yaml["probe_failures"] == [{"probe": "crashing", "reason": "crash"}]
    assert context.status("crashing")["message"] == "KeyError at crashing.py:4"
    assert context.warnings("reader") == [("dependency_failed", None, None)]
    assert "crashing" not in context.yaml and not context.holds(secret)
    assert consumer.build().spawns == []


@pytest.mark.parametrize(
    "body", ["import time; time.sleep(600)", "sum(range(10**13))"], ids=["waiting", "inside C code"]
)
def test_a_timeout_is_never_cached_and_can_be_built_around(consumer, body):
    consumer.lay_out(module(fine=FINE, slow=(body, 'declared_inputs = ["Dockerfile"], timeout_seconds = 1')))
    for _ in range(2):
        build = consumer.attempt("//:repo_context")
        assert [(spawn.name, spawn.cached) for spawn in build.spawns if spawn.failure == "timeout"] == [("slow", False)]
    consumer.build("//:repo_context", "--@rules_codegenie//rules:failed_probes=slow:timeout")
    assert consumer.context().yaml["probe_failures"] == [{"probe": "slow", "reason": "timeout"}]


@pytest.mark.parametrize(
    ("attributes", "message"),
    [
        ('slice = "fine"', r"The probes \S*:fine and \S*:other both claim the slice \"fine\""),
        ('slice = "commit"', "part of the envelope"),
        ('declared_inputs = ["../x"]', "must be a path from the repository's root"),
        ('streams = ["imports"]', "reads the stream"),
    ],
)
def test_a_bad_declaration_is_an_error_at_analysis_time(consumer, attributes, message):
    consumer.lay_out(module(fine=FINE, other=("return {}", attributes)))
    assert re.search(message, consumer.attempt("--nobuild", "//:repo_context").output)


def test_starlark_selects_what_a_regex_would(consumer):
    generator = random.Random(5)
    names = ["a", "ab", "b.ts", ".b.ts", "A.B.TS", "ts", "a.d.ts", "größe.ts", "[x]", 'q"\\:', "BUILD"]
    pieces = ["*", "**", "a", "a*", "*b*", "*.ts", "b.*", "*.d.ts", "größe.ts", "[x]", "ts", "build", "*a*b"]
    paths = {
        "/".join([*generator.choices(["a.d", "b", ".ab"], k=generator.randrange(4)), generator.choice(names)])
        for _ in range(80)
    }
    patterns = [["/".join(["t", *generator.choices(pieces, k=generator.randint(1, 3))])] for _ in range(60)]
    patterns += [[f"**/{piece}", "!*", "!**/b/**"] for piece in pieces]
    check = f"""
load("@rules_codegenie//rules/private:patterns.bzl", "compile_patterns", "match")
load("@rules_codegenie//rules/private:providers.bzl", "SourcesInfo")
def _impl(ctx):
    out = ctx.actions.declare_file("matches/raw/matches.json")
    shards = ctx.attr.sources[SourcesInfo].shards
    ctx.actions.write(out, json.encode([[e.path for e in match(compile_patterns(p), shards)] for p in {patterns!r}]))
    return [DefaultInfo(files = depset([out]))]
check = rule(implementation = _impl, attrs = {{"sources": attr.label(default = "@codegenie_sources")}})
"""
    files = {f"t/{path}": "" for path in paths}
    consumer.lay_out({**files, "check.bzl": check, "BUILD.bazel": 'load(":check.bzl", "check")\ncheck(name = "check")'})
    consumer.build("//:check")
    entries = [(path, "file", "", "") for path in files]
    expected = [[entry[0] for entry in select(each, entries)] for each in patterns]
    assert consumer.context("matches").raw("matches") == expected
    assert sum(map(bool, expected)) > 25


def test_the_tutorials_probe_is_cached_redacted_validated_and_reported(consumer):
    example, secret = CHECKOUT / "tests/e2e/own_probe", fake_secret("ghp_")
    tutorial = (CHECKOUT / "docs/writing-a-probe.md").read_text()
    for name in ("BUILD.bazel", "tool_versions.py"):
        assert (example / name).read_text() in tutorial

    consumer.lay_out({"api/.tool-versions": f"nodejs 22.1.0\npython\nprivate {secret}\n"}, example="own_probe")
    assert "tool_versions" in consumer.build().ran("CodegenieProbe")
    context = consumer.context()
    assert context.yaml["tool_versions"] == {"tools": ["nodejs", "private"]}
    assert context.raw("tool_versions")["pins"][0] == {
        "path": "api/.tool-versions",
        "line": 1,
        "tool": "nodejs",
        "versions": ["22.1.0"],
    }
    assert context.warnings("tool_versions") == [("parse_error", "api/.tool-versions", 2)]
    assert "## Tool versions" in context.report and "containerization" not in context.yaml
    assert not context.holds(secret)
    assert consumer.build().spawns == []


def test_a_probe_that_reads_each_file_alone_needs_one_function(consumer):
    code = """
from dataclasses import dataclass
from codegenie import sdk
@dataclass
class Word:
    text: str
def parse(text):
    yield from map(Word, text.split())
    yield sdk.ParseWarning(1, "Something was lost")
sdk.run_per_file(parse)
"""
    consumer.lay_out({**module(words=FINE), "words.py": code, "Dockerfile": "a b"})
    consumer.build()
    assert consumer.context().yaml["words"] == {
        "files": [{"path": "Dockerfile", "items": [{"text": "a"}, {"text": "b"}]}]
    }
    assert consumer.context().status("words")["confidence"] == "medium"
