"""Four times the input takes about four times the work, which is counted in calls."""

import cProfile
import json
import pstats

import pytest


def numbers(count):
    """Others for each count, so that no run finds another's work in a cache."""
    return range(count * 10, count * 11)


def numbered(template, count, separator=""):
    return separator.join(template.format(n=number, next=number + 1) for number in numbers(count))


def shell_outs(count):
    return {"a.py": "import subprocess\n" + numbered("subprocess.run('tool{n} -l', shell=True)\n", count)}


def scripts(count):
    manifest = {"scripts": {f"test:{number}": f"jest t{number}" for number in numbers(count)}}
    manifest["scripts"]["test"] = numbered("npm run test:{n}", count, " && ")
    return {"package.json": json.dumps(manifest), "a.test.js": "test('a', () => {})"}


def aliases(count):
    paths = {f"@a{number}/*": [f"s{number}/*"] for number in numbers(count)}
    return {
        "tsconfig.json": json.dumps({"compilerOptions": {"paths": paths}}),
        "a.ts": numbered("import '@a{n}/x'\n", count),
    }


def stages(count):
    chain = numbered("FROM s{n} AS s{next}\nCOPY --from=s{n} /a{n} /b{n}\n", count)
    return {"Dockerfile": f'FROM node AS s{numbers(count)[0]}\n{chain}CMD ["./start.sh"]\n'}


def command(count):
    words = numbered("--host{n}=db:5432", count, " ")
    return {"compose.yaml": f"services:\n  db: {{image: postgres}}\n  app:\n    image: app\n    command: run {words}\n"}


@pytest.mark.parametrize(
    ("files", "probe"),
    [
        (shell_outs, "shell_usage"),
        (scripts, "test_inventory"),
        (aliases, "import_graph"),
        (stages, "entrypoint"),
        (command, "service_topology"),
    ],
)
def test_the_work_grows_no_faster_than_the_input(gather, files, probe):
    def calls(count):
        with cProfile.Profile() as profile:
            assert gather(files(count), probe).status(probe)["status"] == "ran"
        return pstats.Stats(profile).total_calls

    calls(1)  # Imports and fills caches.
    fixed = calls(1)
    assert calls(400) - fixed < 4.6 * (calls(100) - fixed)


def test_a_chain_of_stages_that_inherit_ever_more_is_refused(gather):
    chain = f"FROM node AS s{numbers(5000)[0]}\n" + numbered("FROM s{n} AS s{next}\nENV A{n}=1\n", 5000)
    context = gather({"Dockerfile": chain, "b/Dockerfile": "FROM node\n"}, "dockerfile")
    assert context.warnings("dockerfile") == [("limit_exceeded", "Dockerfile", None)]
    assert [found["path"] for found in context.raw("dockerfile")["dockerfiles"]] == ["b/Dockerfile"]
