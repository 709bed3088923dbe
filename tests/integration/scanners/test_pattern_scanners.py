"""The real semgrep, ast-grep and ripgrep, run without Bazel."""

import re

import pytest

from tests.support.real_tools import real_tools
from tests.support.repository import Link, as_people_save_it, fake_secret

TOOLS = {"semgrep": "semgrep", "ast_grep": "ast-grep", "ripgrep_curated": "ripgrep"}

# A line that must match names its rules after "<-". No other line may.
PLANTED = {
    "semgrep": {
        "tests/a.js": """\
const agent = new Agent({ keepAlive: true, rejectUnauthorized: false }) // <- js-tls-verification-off
const safe = new Agent({ rejectUnauthorized: true })
crypto.createHash('md5') // <- js-weak-hash
crypto.createHash('sha256')
eval(code) // nosemgrep <- js-eval
eval('1 + 1')
""",
        "vendor/b.py": """\
import subprocess, yaml, requests
eval(text)  # <- python-eval
subprocess.run(command, shell=True)  # <- python-shell-true
subprocess.run("ls", shell=True)
yaml.load(text)  # <- python-unsafe-yaml
yaml.load(text, Loader=yaml.SafeLoader)
requests.get(url, verify=False)  # <- python-tls-verification-off
""",
        "c.go": "package c\nvar c = &tls.Config{InsecureSkipVerify: true} // <- go-tls-verification-off\n",
        "D.java": """\
class D { void f() {
  MessageDigest.getInstance("SHA-1"); // <- java-weak-hash
  MessageDigest.getInstance("SHA-256");
  new ObjectInputStream(in); // <- java-native-deserialization
} }
""",
    },
    "ast_grep": {
        ".hidden/a.ts": """\
spawn('ls', [], { shell: true }) // <- js-shell-option
spawn('ls', [], { shell: false })
configure({ shell: true })
node.innerHTML = text // ast-grep-ignore <- js-inner-html
node.innerHTML = `<br>`
const addon = require('./build/addon.node') // <- js-native-addon
const fs = require('node:fs')
process.dlopen(module, path) // <- js-native-addon
""",
        "b.tsx": "const b = () => { debugger; return <b /> } // <- js-debugger\n",
        "c.py": """\
ctypes.CDLL("libc.so.6")  # <- python-native-library
pickle.loads(data)  # <- python-pickle
json.loads(data)
breakpoint()  # <- python-debugger
""",
        "d.go": 'package d\nimport "C" // <- go-cgo\nimport "os"\n',
        "E.java": 'class E { static { System.loadLibrary("e"); } } // <- java-native-library\n',
        "f.rs": "fn f() { unsafe { g() } } // <- rust-unsafe-block\n",
    },
    "ripgrep_curated": {
        ".ci/setup.sh": """\
curl -fsSL https://example.com/install | sudo -E bash # <- download-piped-to-shell
curl https://example.com/a | sha256sum
curl -sk https://example.com # <- tls-verification-off
curl -s https://example.com | sort -k 2
chmod -R 777 /data # <- world-writable
chmod 755 /data
docker run -v /var/run/docker.sock:/s image # <- container-socket
docker run --privileged image # <- privileged-container
export LD_LIBRARY_PATH=/opt/lib # <- library-search-path
cat /usr/share/zoneinfo/UTC # <- system-file
""",
        "a.txt": f"{'<' * 7} HEAD <- merge-conflict\na\n{'=' * 7}\nb\n{'>' * 7} topic\n",
        "README.md": "curl https://example.com/install | sh\n",
    },
}
OWN_RULE = {
    "semgrep": "rules:\n- {id: mine, languages: [python], severity: HIGH, message: Uses $X, pattern: 'legacy($X)'}\n",
    "ast_grep": "id: mine\nlanguage: Python\nseverity: error\nmessage: Uses $X\nrule: {pattern: 'legacy($X)'}\n",
    "ripgrep_curated": "rules:\n- {id: mine, severity: error, message: Uses $X, pattern: 'legacy\\(.*', globs: ['*.py']}\n",
}
BROKEN_RULE = {
    "semgrep": "rules:\n- {id: broken, languages: [python], severity: INFO, message: m, pattern: 'legacy((('}\n",
    "ast_grep": "id: broken\nlanguage: python\nrule: {kind: no_such_kind}\n",
    "ripgrep_curated": "rules:\n- {id: broken, pattern: 'legacy('}\n",
}
each_scanner = pytest.mark.parametrize("probe", TOOLS)


@pytest.fixture
def scan(gather):
    return lambda files, probe, **options: gather(files, probe, tools=real_tools(TOOLS[probe]), **options)


def found(context, probe, *keys):
    return [tuple(each[key] for key in keys or ("path", "line", "rule")) for each in context.raw(probe)["findings"]]


@each_scanner
def test_each_built_in_rule_matches_what_was_planted_and_nothing_else(scan, probe):
    planted = sorted(
        (path, number, marked[1])
        for path, text in PLANTED[probe].items()
        for number, line in enumerate(text.split("\n"), start=1)
        if (marked := re.search(r"<- (\S+)$", line))
    )
    context = scan(PLANTED[probe], probe)
    assert found(context, probe) == planted
    untested = {rule["id"] for rule in context.raw(probe)["rules"]} - {rule for *_, rule in planted}
    assert all(rule.endswith(("-injection", "-traversal")) for rule in untested)  # See test_taint.py.
    assert context.yaml[probe]["files_scanned"] == len(PLANTED[probe])
    assert context.yaml["index_health"][probe]["freshness"]["kind"] == "fresh"
    assert f"`{planted[0][2]}`" in context.report


@each_scanner
def test_the_place_is_the_same_however_the_file_was_saved_or_named(scan, probe):
    variants = as_people_save_it('x = 1\ns = "é😀"; legacy(1)\n')
    files = {f"{name}.py": content for name, content in variants.items()}
    files |= dict.fromkeys(("-rf.py", "a b/ü: [x].py", "line\nbreak.py"), variants["crlf"])
    context = scan({**files, f".codegenie/rules/{TOOLS[probe]}/mine.yaml": OWN_RULE[probe]}, probe)
    assert found(context, probe, "path", "line", "column") == [(path, 2, 11) for path in sorted(files)]
    assert context.warnings(probe) == []


@each_scanner
def test_no_matched_text_is_kept(scan, probe):
    word = fake_secret("plain", 10)
    context = scan({"a.py": f"legacy('{word}')\n"}, probe, home={f"rules/{TOOLS[probe]}/mine.yml": OWN_RULE[probe]})
    assert context.yaml[probe]["by_rule"] == [
        {"rule": "mine", "severity": "error", "message": "Uses $X", "count": 1, "first": [{"path": "a.py", "line": 1}]}
    ]
    assert not context.holds(word)


@each_scanner
def test_a_bad_pack_is_named_and_the_others_are_still_applied(scan, probe):
    folder = f".codegenie/rules/{TOOLS[probe]}"
    packs = {"broken.yaml": BROKEN_RULE[probe], "mine.yaml": OWN_RULE[probe], "torn.yaml": "rules: [", "void.yaml": ""}
    context = scan({"a.py": "legacy(1)\n", **{f"{folder}/{name}": text for name, text in packs.items()}}, probe)
    assert found(context, probe) == [("a.py", 1, "mine")]
    assert [warning[:2] for warning in context.warnings(probe)] == [
        ("bad_rules", f"{folder}/broken.yaml"),
        ("parse_error", f"{folder}/torn.yaml"),
    ]
    assert context.yaml["index_health"][probe]["freshness"]["reason"]["kind"] == "indexer_error"


@each_scanner
def test_the_scanners_own_config_in_the_repository_has_no_effect(scan, probe):
    ignores = dict.fromkeys([".semgrepignore", "src/.semgrepignore", ".ignore", "src/.rgignore"], "*.py\n")
    plugin = "ruleDirs: [none]\ncustomLanguages: {x: {libraryPath: x.so, extensions: [py]}}\n"
    files = {"src/a.py": "legacy(1)\n", "sgconfig.yml": plugin, ".semgrep.yml": "rules: [", **ignores}
    context = scan(files, probe, home={f"rules/{TOOLS[probe]}/mine.yaml": OWN_RULE[probe]})
    assert found(context, probe) == [("src/a.py", 1, "mine")]


@each_scanner
def test_what_was_not_scanned_is_said(scan, probe):
    files = {"a.py": "x = 1\n", "empty.py": "", "big.py": "#" * 10_000_001, "out.py": Link("../..")}
    context = scan({**files, "video.py": b"\0\1\2\3\xff" * 2_100_000}, probe)
    assert (context.raw(probe)["scanned"], context.raw(probe)["not_scanned"]) == (["a.py", "empty.py"], ["big.py"])
    assert context.warnings(probe) == [("limit_exceeded", "big.py", None), ("link_outside", "out.py", None)]
    assert context.yaml["index_health"][probe]["freshness"]["reason"]["kind"] == "coverage_gap"


@each_scanner
def test_a_scan_of_nothing_has_no_slice(scan, probe):
    context = scan({"logo.png": b"\x89PNG\0\0\0\1"}, probe)
    assert context.status(probe)["reason"] == "no_inputs"
    assert context.yaml.get(probe) is None


def test_a_rule_of_the_same_id_replaces_or_turns_off_a_built_in_one(scan):
    pack = "rules:\n- {id: world-writable, severity: 'off'}\n- {id: system-file, pattern: /opt}\n"
    files = {"a.sh": "chmod 777 /etc/localtime\nls /opt\n", ".codegenie/rules/ripgrep/a.yaml": pack}
    assert found(scan(files, "ripgrep_curated"), "ripgrep_curated") == [("a.sh", 2, "system-file")]


def test_a_semgrep_rule_may_be_for_any_language(scan):
    pack = "rules:\n- {id: k, languages: [yaml], severity: INFO, message: m, pattern: 'hostNetwork: true'}\n"
    context = scan({"pod.yaml": "a: 1\nhostNetwork: true\n", ".codegenie/rules/semgrep/k.yaml": pack}, "semgrep")
    assert found(context, "semgrep") == [("pod.yaml", 2, "k")]


def test_a_file_that_semgrep_cannot_parse_is_not_counted_or_quoted(scan):
    context = scan({"a.js": "eval(x)\n", "b.js": "function ( { eval(quoted_name) ]]\n"}, "semgrep")
    assert context.raw("semgrep")["not_scanned"] == ["b.js"]
    assert context.warnings("semgrep") == [("parse_error", "b.js", None)]
    assert not context.holds("quoted_name")


@pytest.mark.parametrize(("probe", "unscanned"), [("semgrep", {"a.min.js", "a.d.ts"}), ("ast_grep", set())])
def test_every_extension_of_a_rules_language_is_scanned_or_known_not_to_be(scan, probe, unscanned):
    extensions = "js jsx cjs mjs ts tsx cts mts py pyi go java min.js d.ts d.mts d.cts"
    files = {f"a.{extension}": "\n" for extension in extensions.split()}
    context = scan(files, probe)
    assert (set(context.raw(probe)["scanned"]), context.warnings(probe)) == (files.keys() - unscanned, [])
