import pytest
from hypothesis import given, settings

from tests.support import ci_samples as samples
from tests.support.damage import damaged
from tests.support.repository import as_people_save_it


@pytest.fixture
def read(gather):
    def run(files, path=None):
        context = gather(files, "ci")
        assert context.warnings("ci") == []
        pipeline = next(each for each in context.raw("ci")["pipelines"] if each["path"] == (path or next(iter(files))))
        return pipeline, {job["name"]: job for job in pipeline["jobs"]}

    return run


def builds(job):
    return [(each["dockerfile"], each["context"], each["tags"]) for each in job["image_builds"]]


def test_gitlab_merges_includes_defaults_and_references(read):
    pipeline, jobs = read(samples.GITLAB)
    assert (pipeline["triggers"], pipeline["branches"]) == (["merge_request_event", "push"], ["trunk"])
    assert list(jobs) == ["image-cart", "release", "child"]
    image, release = jobs["image-cart"], jobs["release"]
    assert (image["stage"], image["runners"], image["images"]) == ("build", ["docker"], ["alpine:3"])
    assert (image["commands"][0], image["commands"][-1]) == ("setup", "tidy")
    assert builds(image) == [("apps/cart/Dockerfile", "apps/cart", ["example.com/shop:edge"])]
    assert release["commands"] == ["one", "two", "tidy", "deploy --with $DEPLOY_TOKEN"]
    assert (release["needs"], release["images"], release["secrets"]) == (
        ["image-cart"],
        [],
        ["DEPLOY_TOKEN", "VAULT_DB"],
    )
    assert release["path_filters"][0]["include"] == ["apps/**"]
    assert jobs["child"]["commands"] == []
    assert read(samples.GITLAB, "pipelines/child.yml")[1]["unit"]["purposes"] == ["test"]


def test_gitlab_says_what_it_could_not_follow(gather):
    text = """\
include: [{template: Security.yml}, gone.yml, .gitlab-ci.yml]
a: {extends: b}
b: {extends: a}
c: {script: [!reference [c, script]]}
fine: {script: make}
"""
    context = gather({".gitlab-ci.yml": text}, "ci")
    assert {code for code, _, _ in context.warnings("ci")} == {
        "remote_include",
        "undeclared_input",
        "parse_error",
        "limit_exceeded",
    }
    assert context.yaml["ci"]["pipelines"][0]["jobs"] == ["fine"]


def test_a_declarative_jenkinsfile(read):
    pipeline, jobs = read(samples.JENKINS)
    assert (pipeline["triggers"], pipeline["schedules"], pipeline["includes"][0]["reference"]) == (
        ["cron"],
        ["H 2 * * *"],
        "shared",
    )
    assert pipeline["commands_outside_jobs"] == ["make clean"]
    image, test = jobs["Image"], jobs["Test"]
    assert builds(image) == [("api/Dockerfile.ci", "api", ["example.com/shop:${env.BUILD_ID}"])]
    assert (image["runners"], image["commands"], image["path_filters"][0]["include"]) == (["linux"], [], ["api/**"])
    assert test["commands"] == ["mvn verify -B", "echo $HOME // kept", "echo ${VERSION}"]
    assert (test["images"], test["secrets"], test["evidence"][0]["line"]) == (["maven:3"], ["npm-login", "sonar"], 24)


def test_a_scripted_jenkinsfile_with_stages_that_have_no_block(read):
    _, jobs = read(samples.JENKINS, "ci/old.Jenkinsfile")
    assert {name: job["commands"] for name, job in jobs.items()} == {
        "Build": ["git rev-parse HEAD", "make ${sha}"],
        "Pack": ["pack.bat"],
    }
    assert jobs["Pack"]["runners"] == ["mac"]


@pytest.mark.parametrize(
    ("text", "code"), [("node {\n sh 'a\n}", "parse_error"), ("node {", "parse_error"), ("(" * 99, "limit_exceeded")]
)
def test_a_broken_jenkinsfile_is_named(gather, text, code):
    assert [warning[:2] for warning in gather({"Jenkinsfile": text}, "ci").warnings("ci")] == [(code, "Jenkinsfile")]


def test_circleci_expands_commands_executors_and_matrices(read):
    _, jobs = read(samples.CIRCLECI)
    unit, image = jobs["unit"], jobs["image"]
    assert (unit["commands"], unit["images"], unit["services"]) == (
        ["go test ./...", "go test ./cmd"],
        ["golang:1.24"],
        ["redis:7"],
    )
    assert (image["needs"], image["secrets"]) == (["unit"], ["context:registry"])
    assert builds(image) == [("a/Dockerfile", "a", []), ("b/Dockerfile", "b", [])]
    assert (jobs["node/test"]["uses"], jobs["node/test"]["purposes"]) == ("node/test", ["test"])


def test_circleci_needs_name_jobs_and_not_rows_of_their_matrices(read):
    assert read(samples.CIRCLECI)[1]["node/test"]["needs"] == ["image"]


def test_buildkite_names_steps_by_key_and_opens_groups(read):
    _, jobs = read(samples.BUILDKITE)
    assert list(jobs) == ["unit", "Image", "deploy"]
    assert (jobs["unit"]["commands"], jobs["unit"]["runners"]) == (["go vet", "go test ./..."], ["queue=builders"])
    assert jobs["Image"]["image_builds"][0]["config"] == "docker-compose.yml"
    assert (jobs["deploy"]["needs"], jobs["deploy"]["purposes"]) == (["unit", "approve"], ["deploy"])


def test_drone(read):
    pipeline, jobs = read(samples.DRONE)
    assert (pipeline["triggers"], jobs["image"]["needs"], jobs["image"]["secrets"]) == (
        ["push", "tag"],
        ["test"],
        ["hub"],
    )
    assert builds(jobs["image"]) == [("ops/Dockerfile", ".", ["example.com/shop:1.10", "example.com/shop:latest"])]


def test_tekton_follows_a_task_into_another_file(read):
    _, jobs = read(samples.TEKTON)
    assert (jobs["test"]["commands"], jobs["test"]["secrets"], jobs["notify"]["commands"]) == (
        ["pytest"],
        ["index-login"],
        ["echo done"],
    )
    assert (jobs["image"]["needs"], builds(jobs["image"])[0][0]) == (["test"], "Dockerfile")


def test_argo_orders_tasks_and_steps(read):
    pipeline, jobs = read(samples.ARGO)
    assert {name: job["needs"] for name, job in jobs.items()} == {"a": [], "b": ["a"], "c": [], "d": ["c"]}
    assert (pipeline["schedules"], jobs["d"]["commands"]) == (["0 1 * * *"], ["echo hi"])
    assert builds(jobs["a"]) == [("cart/Dockerfile", "cart", ["x"])]


@pytest.mark.parametrize("variant", as_people_save_it(""))
def test_they_read_the_same_however_they_were_saved(gather, variant):
    saved = {path: as_people_save_it(text)[variant] for path, text in samples.ALL.items()}
    assert gather(saved, "ci").raw("ci") == gather(samples.ALL, "ci").raw("ci")


@settings(max_examples=10)
@given(damaged(samples.ALL))
def test_damaged_files_never_crash_it(gather, files):
    assert gather(files, "ci").status("ci")["status"] == "ran"
