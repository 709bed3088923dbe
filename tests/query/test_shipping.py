"""From a file to the images and workloads that it ends up in, and what those need."""

import json

import pytest

from codegenie.query import Trusted
from tests.support.images import ImageOf


def workload(name, image, **container):
    pod = {"metadata": {"labels": {"app": name}}, "spec": {"containers": [{"name": "a", "image": image, **container}]}}
    return kubernetes("Deployment", name, template=pod)


def kubernetes(kind, name, **spec):
    return "---\n" + json.dumps({"apiVersion": "v1", "kind": kind, "metadata": {"name": name}, "spec": spec}) + "\n"


def reached(context, file, kind="workload"):
    return sorted(found.name for found in context.blast_radius(file).results if found.kind == kind)


def job(*steps, **settings):
    return {".github/workflows/a.yml": json.dumps({"on": "push", "jobs": {"j": {"steps": steps, **settings}}})}


BUILD = "docker build -t example.com/x/NAME-img --build-arg SERVICE=NAME ."
EXEC_PLUGIN = """<build><plugins><plugin><artifactId>exec-maven-plugin</artifactId><configuration><executable>docker</executable>
<commandlineArgs>build -f ../Dockerfile -t example.com/x/${project.artifactId}-img ${basedir}</commandlineArgs></configuration></plugin></plugins></build>"""
POM = "<project><groupId>g</groupId><artifactId>{}</artifactId><version>1</version>{}</project>"
PARENT = "<parent><groupId>g</groupId><artifactId>top</artifactId><version>1</version></parent>"


@pytest.mark.parametrize(
    "files",
    [
        {
            "ship/all.sh": f'cd "$(dirname "$0")/.."\nALL=(a b)\nfor s in "${{ALL[@]}}"; do\n  {BUILD.replace("NAME", "${s}")}\ndone\n'
        },
        {"Makefile": f"ALL := a b\nimages: $(ALL:%=image-%)\nimage-%:\n\t{BUILD.replace('NAME', '$*')}\n"},
        job({"run": BUILD.replace("NAME", "${{ matrix.s }}")}, strategy={"matrix": {"s": ["a", "b"]}}),
        job({"run": "npm run images"})
        | {
            "package.json": json.dumps(
                {"scripts": {"images": " && ".join(BUILD.replace("NAME", name) for name in "ab")}}
            )
        },
        job(
            {"uses": "actions/checkout@v4", "with": {"path": "src"}},
            {"run": "cd src\n" + BUILD.replace("NAME", "a")},
            {
                "uses": "docker/build-push-action@v6",
                "with": {"context": "src", "tags": "example.com/x/b-img", "build-args": "SERVICE=b"},
            },
        ),
        {
            "pom.xml": POM.format("top", f"<packaging>pom</packaging>{EXEC_PLUGIN}"),
            **{f"{name}/pom.xml": POM.format(name, PARENT) for name in "ab"},
        },
        {
            "settings.gradle": "include 'a', 'b'",
            "build.gradle": 'subprojects { jib { to { image = "example.com/x/${project.name}-img" } } }',
            **{f"{name}/build.gradle": "" for name in "ab"},
        },
    ],
    ids=["script", "make", "matrix", "package script", "checkout", "maven", "gradle"],
)
def test_one_recipe_that_builds_many_images(ask, files):
    shared = {"Dockerfile": "FROM java\nARG SERVICE\nCOPY ${SERVICE}/ /app\n", "a/A.java": "", "b/B.java": ""}
    context = ask(shared | files | {"all.yaml": "".join(workload(name, f"example.com/x/{name}-img") for name in "ab")})
    assert [reached(context, file) for file in ("a/A.java", "b/B.java")] == [["a"], ["b"]]


def test_an_image_that_nothing_ties_to_a_dockerfile_is_a_gap(ask):
    files = {"api/Dockerfile": "FROM node\nCOPY . .\n", "api/a.js": ""}
    answers = [
        ask(files | {"a.yaml": workload("w", image)}).blast_radius("api/a.js")
        for image in ("example.com/x/y", "redis:7")
    ]
    assert ([gap.code for gap in answers[0].confidence.gaps], answers[1].confidence) == (["unknown_image"], Trusted())


def test_another_repositorys_workflow_that_is_given_an_image(ask):
    given = {
        "uses": "org/ci/.github/workflows/build.yml@v1",
        "with": {"context": "api", "image-names": "org/other-name"},
    }
    context = ask(
        job(**given)
        | {"api/Dockerfile": "FROM node\nCOPY . .\n", "api/a.js": "", "a.yaml": workload("w", "org/other-name")}
    )
    assert reached(context, "api/a.js") == ["w"]


def test_what_is_merely_copied_builds_again_and_ships_nothing(ask):
    files = {
        "compose.yaml": "services: {app: {build: {context: app, additional_contexts: [lib=lib]}}, site: {build: site}}",
        "app/Dockerfile": "FROM node\nCOPY --exclude=*.log --exclude=tmp . .\nCOPY --from=lib /src /lib\n",
        "site/Dockerfile": "FROM python\nCOPY . .\nRUN mkdocs build\n",
        **dict.fromkeys(
            [
                "app/README.md",
                "app/tests/data.json",
                "app/a.log",
                "app/tmp/a.js",
                "lib/src/a.js",
                "lib/b.js",
                "site/docs/a.md",
            ],
            "",
        ),
    }
    context = ask(files)
    found = {
        file: (len(reached(context, file, "image")), reached(context, file)) for file, text in files.items() if not text
    }
    assert list(found.values()) == [(1, []), (1, []), (0, []), (0, []), (1, ["app"]), (0, []), (1, ["site"])]


def test_objects_lead_to_the_workload_once_for_each_environment(ask):
    base = {
        "k/base/web.yaml": workload("web", "nginx", envFrom=[{"secretRef": {"name": "keys"}}])
        + workload("other", "nginx"),
        "k/base/service.yaml": kubernetes("Service", "front", selector={"app": "web"}),
        "k/base/ingress.yaml": kubernetes("Ingress", "in", defaultBackend={"service": {"name": "front"}}),
        "k/base/scale.yaml": kubernetes(
            "HorizontalPodAutoscaler", "up", scaleTargetRef={"kind": "Deployment", "name": "web"}
        ),
    }
    names = ", ".join(path.rpartition("/")[2] for path in base)
    overlays = {f"k/overlays/{name}/kustomization.yaml": "resources: [../../base]" for name in ("dev", "prod")}
    generator = "secretGenerator: [{name: keys, files: [key=keys.txt]}]"
    context = ask(
        base | overlays | {"k/base/kustomization.yaml": f"resources: [{names}]\n{generator}", "k/base/keys.txt": ""}
    )
    for file in (*list(base)[1:], "k/base/keys.txt"):
        found = [
            (found.name, found.environment) for found in context.blast_radius(file).results if found.kind == "workload"
        ]
        assert found == [("web", "development"), ("web", "production")], file


def test_helms_subcharts_shape_the_parents_workloads(gather, ask):
    pod = "apiVersion: v1\nkind: Pod\nmetadata: {name: '{{ .Release.Name }}-web'}\nspec: {containers: [{image: '{{ include \"image\" . }}'}]}"
    files = {
        "c/Chart.yaml": "{name: c, dependencies: [{name: lib, import-values: [data]}]}",
        "c/templates/pod.yaml": pod,
        "c/charts/lib/Chart.yaml": "{name: lib, type: library}",
        "c/charts/lib/values.yaml": "exports: {data: {tag: seven}}",
        "c/charts/lib/templates/_a.tpl": '{{ define "image" }}redis:{{ .Values.tag }}{{ end }}',
    }
    assert gather(files, "deployment").raw("deployment")["workloads"][0]["containers"][0]["image"] == "redis:seven"
    context = ask(files)
    assert [reached(context, file) for file in list(files)[3:]] == [["web"], ["web"]]


def test_composes_includes_and_nested_resets(gather):
    files = {
        ".env": "MAJOR=2\nTAG=${MAJOR}.1\n",
        "compose.yaml": "include: [{path: db/stack.yml, env_file: db/own.env}]\nservices: {web: {image: 'web:${TAG}', environment: {A: a, B: b}}}",
        "compose.override.yaml": "services: {web: {environment: {A: !reset null}}}",
        "db/own.env": "NAME=postgres\nTAG=9\n",
        "db/stack.yml": "services: {db: {image: '${NAME}:${TAG}'}}",
    }
    workloads = gather(files, "deployment").raw("deployment")["workloads"]
    assert [(found["image"], found["env"]) for entry in workloads for found in entry["containers"]] == [
        ("web:2.1", ["B"]),
        ("web:2.1", ["A", "B"]),
        ("postgres:2.1", []),
    ]


def needs(answer):
    return sorted({f"{found.kind} {found.need}" for found in answer.results})


def test_what_each_base_lacks(ask):
    probes = {
        "livenessProbe": {"exec": {"command": ["wget", "-q", "localhost"]}},
        "lifecycle": {"preStop": {"exec": {"command": ["/bin/sh", "-c", "sleep 5"]}}},
        "readinessProbe": {"exec": {"command": ["/bin/probe"]}},
    }
    files = {
        "api/Dockerfile": 'FROM node:22\nCOPY probe /bin/probe\nCOPY a.js .\nCMD ["npm", "start"]\n',
        "api/a.js": "require('child_process').execFile('git')",
        "api/not_copied.js": "require('child_process').execFile('ffmpeg')",
        "a.yaml": workload("w", "example.com/api", **probes),
        "e2e.sh": "docker run -d --name it -e A=b example.com/api\ndocker exec it bash -c 'curl localhost'\n",
    }
    context = ask(files | job({"run": "./e2e.sh"}))
    assert needs(context.image_check("w", base="gcr.io/distroless/nodejs22-debian12")) == [
        *(
            "ci bash",
            "ci curl",
            "code git",
            "entrypoint npm",
            "entrypoint sh",
            "healthcheck wget",
            "workload sh",
            "workload sleep",
        )
    ]
    assert needs(context.image_check("w", base="node:22-alpine")) == ["ci bash", "ci curl", "code git"]
    own = context.image_check("w")
    assert (own.results, own.confidence) == ([], Trusted())
    assert [gap.code for gap in context.image_check("w", base="example.com/base").confidence.gaps] == ["base_unknown"]


def test_a_workload_is_checked_against_the_stage_that_it_is_built_to(ask):
    dockerfile = """FROM alpine:3 AS Dev
COPY dev.sh tool.js /
ENTRYPOINT ["/dev.sh"]
FROM gcr.io/distroless/static AS release
HEALTHCHECK CMD ["wget", "localhost"]
"""
    check = {"test": ["CMD", "curl", "localhost"]}
    services = {
        "dev": {"build": {"context": ".", "target": "dev"}, "image": "example.com/app:dev", "healthcheck": check},
        "web": {"build": {"context": ".", "target": "release"}, "image": "example.com/app:1"},
    }
    files = {
        "Dockerfile": dockerfile,
        "dev.sh": "#!/bin/bash\nwget localhost\n",
        "tool.js": "require('child_process').execFile('git')",
        "compose.yaml": json.dumps({"services": services}),
        "a.yaml": workload("preview", "example.com/app:dev"),
    }
    context = ask(files)
    assert needs(context.image_check("dev")) == ["code git", "entrypoint bash", "healthcheck curl"]
    assert needs(context.image_check("preview")) == needs(context.image_check("dev"))
    assert needs(context.image_check("web")) == needs(context.image_check("Dockerfile")) == ["healthcheck wget"]


def test_gradles_start_script_and_installed_packages(ask):
    dockerfile = """FROM gradle AS build
RUN ./gradlew installDist
FROM alpine:3
RUN apk add curl
COPY --from=build /src/build/install/app /app
HEALTHCHECK CMD ["curl", "localhost"]
ENTRYPOINT ["/app/bin/app"]
"""
    context = ask({"Dockerfile": dockerfile})
    assert needs(context.image_check("Dockerfile")) == []
    assert {"entrypoint sh", "entrypoint xargs", "healthcheck curl", "run apk"} <= set(
        needs(context.image_check("Dockerfile", base="scratch"))
    )


def test_a_gathered_images_own_files_come_first(ask, tmp_path):
    image = ImageOf({"usr/bin/curl": ""}).layout(tmp_path / "image")
    context = ask({"Dockerfile": "FROM example.com/base\nCMD curl localhost\n"}, folders={"image": image})
    answer = context.image_check("Dockerfile")
    assert (needs(answer), answer.confidence) == (["entrypoint sh"], Trusted())


def test_runtime_requirements_are_the_final_stages(ask):
    files = {
        "package.json": '{"dependencies": {"bcrypt": "^5"}}',
        "build.js": "require('child_process').exec('ls')",
        "Dockerfile": "FROM node AS b\nCOPY . .\nRUN npm ci\nFROM gcr.io/distroless/static:nonroot\nENV TZ=UTC\nCOPY --from=b /dist /www\n",
        "prod/a.yaml": workload("w", "example.com/repo", env=[{"name": "WORKERS", "value": "4"}]),
    }
    context = ask(files)
    (found,) = context.runtime_requirements().results
    assert (found.native_modules, found.shell_outs, found.user, found.env) == (None, None, "nonroot", ["TZ", "WORKERS"])
    assert "WORKERS=4" in found.settings
    assert not [flag for flag in context.summary().results[0].risk_flags if "USER" in flag]


def test_a_chart_in_a_build_stage_changes_only_its_own_workloads(ask):
    files = {
        "Dockerfile": "FROM golang AS b\nCOPY . .\nFROM scratch\nCOPY --from=b /a /a\n",
        "chart/Chart.yaml": "{name: c}",
        "chart/templates/a.yaml": workload("charted", "redis"),
        "compose.yaml": "services: {app: {build: .}}",
    }
    assert reached(ask(files), "chart/templates/a.yaml") == ["charted"]


def test_a_program_is_no_argument_for_a_bases_entrypoint(ask):
    def check(command):
        return needs(
            ask({"Dockerfile": f"FROM gcr.io/distroless/python3\nCMD {json.dumps(command)}\n"}).image_check(
                "Dockerfile"
            )
        )

    assert (check(["gunicorn", "app:app"]), check(["app.py"])) == (["entrypoint gunicorn"], [])


def test_a_script_that_a_workload_runs_brings_its_own_needs(ask):
    files = {
        "Dockerfile": "FROM scratch\nCOPY . /app\n",
        "compose.yaml": "services: {app: {build: ., healthcheck: {test: [CMD, /app/bin/alive.sh]}}}",
        "bin/alive.sh": "#!/usr/bin/env bash\npg_isready\n",
    }
    assert needs(ask(files).image_check("app")) == ["healthcheck bash", "healthcheck pg_isready"]


def test_a_short_page_names_every_caller_of_a_service(ask):
    callers = [f"caller{number}" for number in range(5)]
    services = {name: {"image": name, "environment": {"API_URL": "http://api:80"}} for name in callers}
    files = {f"api/user{number}.js": "require('./core')" for number in range(9)} | {
        "api/core.js": "",
        "api/Dockerfile": "FROM node\nCOPY . .\n",
        "compose.yaml": json.dumps({"services": {"api": {"build": "api"}, **services}}),
    }
    context = ask(files)
    assert context.blast_radius("api/core.js", limit=1).calling_services == callers
    page = context.blast_radius("api/core.js", limit=8)
    assert [found.name for found in page.results if found.kind == "service"] == callers
    pages = [context.blast_radius("api/core.js", limit=4, offset=offset).results for offset in range(0, page.total, 4)]
    assert len({found.name + found.kind for results in pages for found in results}) == page.total


def test_what_a_command_leaves_out_is_not_what_it_works_on(ask):
    files = {"pyproject.toml": "[project]\nname = 'a'", "a.py": "", "slow/test_a.py": "", "slow/notes.txt": ""}
    context = ask(files | job({"run": "pytest --ignore=slow --ignore-glob 'slow/*'"}))
    assert reached(context, "a.py", "ci_job") == [".github/workflows/a.yml#j"]
