import pytest

from codegenie.query import QueryError, Trusted
from codegenie.query.impact.render import to_markdown, to_mermaid
from tests.support.repository import commit, git, write_files
from tests.support.shop import FILES

ROUND = "libs/money/src/round.js"


def names(answer, kind):
    return sorted(result.name for result in answer.results if result.kind == kind)


def jobs(context, *files):
    return [name.partition("#")[2] for name in names(context.blast_radius(files), "ci_job")]


def deployment(name, image):
    spec = f"{{template: {{spec: {{containers: [{{name: a, image: '{image}'}}]}}}}}}"
    return f"---\napiVersion: apps/v1\nkind: Deployment\nmetadata: {{name: {name}}}\nspec: {spec}\n"


def test_a_library_file_is_followed_to_production(shop):
    answer = shop.blast_radius(ROUND)
    assert [(each.kind, each.name) for each in answer.results] == [
        ("file", "libs/money/src/index.js"),
        ("file", "apps/till/src/charge.js"),
        ("file", "apps/till/src/main.js"),
        ("test", "apps/till/src/charge.test.js"),
        ("package", "money"),
        ("package", "till"),
        ("image", "apps/till/Dockerfile"),
        ("workload", "till"),
        ("service", "door"),
        ("ci_job", ".github/workflows/ship.yml#till"),
        ("owner", "@shop/core"),
        ("owner", "@shop/till"),
    ]
    assert answer.results[7].via == [
        f"{ROUND} changed",
        f"apps/till/Dockerfile:3 copies {ROUND}",
        "till runs example.com/shop/till:1, which .github/workflows/ship.yml builds from it, but it is pinned, and no job"
        " of this commit is known to publish that tag",
    ]
    assert answer.confidence == Trusted()

    cut = shop.blast_radius(ROUND, limit=8)
    assert (len({each.kind for each in cut.results}), cut.total, cut.truncated, cut.counts["file"]) == (8, 12, True, 3)


def test_manifests_dockerfiles_and_definitions(shop):
    manifest = shop.blast_radius("libs/money/package.json")
    assert (names(manifest, "package"), names(manifest, "workload")) == (["money", "till"], ["till"])
    assert names(manifest, "test") == ["apps/till/src/charge.test.js"]

    dockerfile = shop.blast_radius("apps/door/Dockerfile")
    assert (names(dockerfile, "workload"), names(dockerfile, "test")) == (["door"], [])

    definition = shop.blast_radius("deploy/till.yaml")
    assert (names(definition, "image"), names(definition, "workload"), names(definition, "service")) == (
        [],
        ["till"],
        ["door"],
    )
    assert jobs(shop, ".github/workflows/ship.yml") == ["door", "till"]
    assert [each.kind for each in shop.blast_radius("AGENTS.md").results] == ["package"]


def test_a_workspaces_lockfile_affects_all_of_its_packages(ask):
    answer = ask(FILES | {"package-lock.json": '{"lockfileVersion": 3, "packages": {}}'}).blast_radius(
        "package-lock.json"
    )
    assert names(answer, "workload") == ["door", "till"]


def test_since_takes_committed_uncommitted_new_and_deleted_files(ask, tmp_path):
    root = tmp_path / "repo"
    commit(root, FILES)
    git(root, "checkout", "-b", "work")
    (root / ROUND).unlink()
    commit(root)
    git(root, "checkout", "main")
    commit(root, {"AGENTS.md": "Only on main."})
    git(root, "checkout", "work")
    write_files(
        root,
        {"apps/door/src/new é.js": "", "deploy/till.yaml": FILES["deploy/till.yaml"] + "\n", "node_modules/a.js": ""},
    )
    context = ask(root)

    answer = context.blast_radius(since="main")
    assert {each.via[0] for each in answer.results} == {
        f"{f} changed" for f in (ROUND, "apps/door/src/new é.js", "deploy/till.yaml")
    }
    assert names(answer, "test") == ["apps/till/src/charge.test.js"]
    assert names(answer, "image") == ["apps/door/Dockerfile", "apps/till/Dockerfile"]
    assert "@shop/core" in names(answer, "owner") and answer.confidence == Trusted()
    for revision in ("mian", "--output=x", ""):
        with pytest.raises(QueryError, match="no commit"):
            context.blast_radius(since=revision)


def test_since_runs_none_of_the_repositorys_programs(ask, tmp_path):
    root, mark = tmp_path / "repo", tmp_path / "ran"
    commit(root, {"a.js": "1", "b.js": "import './a.js'", ".gitattributes": "*.js filter=x diff=x\n"})
    for key in ("filter.x.clean", "diff.x.textconv", "diff.external", "core.fsmonitor"):
        git(root, "config", key, f"touch {mark}; cat")
    git(root, "config", "filter.x.required", "true")
    write_files(root, {"a.js": "2"})
    assert names(ask(root, "import_graph").blast_radius(since="HEAD"), "file") == ["b.js"]
    assert not mark.exists()


def test_what_an_image_takes(ask):
    context = ask(
        {
            "web/Dockerfile": "FROM node\nCOPY . .\n",
            "jar/empty.Dockerfile": "FROM java\nCOPY .env optional.lock* /\n",
            "web/.dockerignore": "# Prose.\n**/*.md\n!/KEEP.md\ncache\n",
            **dict.fromkeys(["web/a.js", "web/docs/a.md", "web/KEEP.md", "web/cache/a.js", "website/a.js"], ""),
            "jar/pom.xml": "<project><groupId>g</groupId><artifactId>jar</artifactId></project>",
            "jar/Dockerfile": "FROM java\nCOPY target/*.jar /app.jar\n",
            **dict.fromkeys(["jar/src/main/java/A.java", "jar/README.md"], ""),
            "ops/tool.Dockerfile": "FROM python\nRUN --mount=type=bind,source=tool,target=/t ls\nCOPY etc/*.ini /\n",
            **dict.fromkeys(["tool/a.py", "etc/a.ini", "etc/a.txt"], ""),
            "base/Dockerfile": "FROM debian\nCOPY a.sh /\n",
            "base/a.sh": "",
            "top/Dockerfile": "FROM example.com/base:1\n",
            "compose.yaml": "services: {base: {build: base, image: example.com/base}}",
        }
    )
    expected = {
        "web/Dockerfile": ["web/.dockerignore", "web/Dockerfile", "web/KEEP.md", "web/a.js"],
        "jar/Dockerfile": ["jar/Dockerfile", "jar/pom.xml", "jar/src/main/java/A.java"],
        "jar/empty.Dockerfile": ["jar/empty.Dockerfile"],
        "ops/tool.Dockerfile": ["etc/a.ini", "ops/tool.Dockerfile", "tool/a.py"],
        "base/Dockerfile": ["base/Dockerfile", "base/a.sh"],
        "top/Dockerfile": ["base/Dockerfile", "base/a.sh", "top/Dockerfile"],
    }
    taken = {image: [] for image in expected}
    for path in sorted(
        str(p.relative_to(context.root)) for p in context.root.rglob("*") if p.is_file() and ".codegenie" not in p.parts
    ):
        for image in names(context.blast_radius(path), "image"):
            taken[image].append(path)
    assert taken == expected


def test_which_workloads_run_an_image(ask):
    images = {
        "built": "example.com/team/cart:1",
        "suffixed": "cart-db",
        "guessed": "example.com/mail",
        "official": "nginx:1",
        "promoted": "prod.example.com/team/nginx:1",
        "foreign": "example.com/other/nginx:1",
    }
    artifacts = "{image: cart, context: basket}, {image: example.com/team/nginx, context: nginx}"
    context = ask(
        {
            "skaffold.yaml": f"apiVersion: skaffold/v3\nkind: Config\nbuild: {{artifacts: [{artifacts}]}}\n",
            "basket/Dockerfile": "FROM node\n",
            "mail/docker/Dockerfile": "FROM node\n",
            "nginx/Dockerfile": "FROM nginx:1\n",
            "all.yaml": "".join(deployment(*each) for each in images.items()),
        }
    )
    assert names(context.blast_radius("basket/Dockerfile"), "workload") == ["built"]
    assert names(context.blast_radius("nginx/Dockerfile"), "workload") == ["promoted"]
    (guessed,) = context.blast_radius("mail/docker/Dockerfile").results[1:]
    assert guessed.name == "guessed" and "name alone" in guessed.via[-1]


def test_the_dockerfile_at_the_root_goes_by_the_repositorys_name(ask):
    files = {"Dockerfile": "FROM node\n", "all.yaml": deployment("ours", "acme/shop") + deployment("theirs", "redis")}
    context = ask(files | {".codegenie/config.yaml": "repo_id: acme/shop"})
    assert names(context.blast_radius("Dockerfile"), "workload") == ["ours"]


def test_services_that_share_a_dockerfile_or_mount_a_file(ask):
    compose = """\
services:
  a: {build: {context: a, dockerfile: ../Dockerfile}}
  b: {build: {context: b, dockerfile: ../Dockerfile}, env_file: b.env}
  proxy: {image: nginx, volumes: ["./conf:/etc/nginx"]}
"""
    others = dict.fromkeys(["a/x.js", "b/x.js", "conf/site.conf", "b.env"], "")
    context = ask({"compose.yaml": compose, "Dockerfile": "FROM node\nCOPY . .\n", **others})
    found = [names(context.blast_radius(path), "workload") for path in (*others, "Dockerfile")]
    assert found == [["a"], ["b"], ["proxy"], ["b"], ["a", "b"]]


def test_what_cannot_be_followed_is_said(ask):
    context = ask(
        {
            "pom.xml": "<project><groupId>g</groupId><artifactId>app</artifactId></project>",
            "src/main/resources/app.properties": "",
            "src/test/java/AppTest.java": "import org.junit.Test;\nclass AppTest { @Test void a() {} }",
            "db/schema.sql": "",
            "Dockerfile": "FROM java\n",
            "compose.yaml": "services: {app: {image: '${IMAGE}'}}",
        }
    )
    resource = context.blast_radius("src/main/resources/app.properties")
    assert (names(resource, "test"), resource.confidence) == (["src/test/java/AppTest.java"], Trusted())
    (widened,) = (found for found in context.blast_radius("db/schema.sql").results if found.kind == "test")
    assert widened.via[1] == "any of g:app may use db/schema.sql"
    assert "app in compose.yaml" in context.blast_radius("Dockerfile").confidence.reason


def test_which_jobs_a_change_concerns(ask):
    def job(name, run, settings=""):
        return f"  {name}:\n    runs-on: x\n{settings}    steps:\n      - run: {run}\n"

    workflow = "on: push\njobs:\n" + "".join(
        [
            job("all-npm", "npm ci && npm test"),
            job("cd", "cd web && npm run lint"),
            job("directory", "go test ./...", "    defaults: {run: {working-directory: api}}\n"),
            job("filter", "pnpm --filter site build"),
            job("loop", "for s in api; do cd $s; go vet; done"),
            job("matrix", "docker build ${{ matrix.app }}", "    strategy: {matrix: {app: [api]}}\n"),
            job("release", "echo done", "    needs: matrix\n"),
            job("script", "./ci/check.sh"),
        ]
    )
    context = ask(
        {
            ".github/workflows/a.yml": workflow,
            ".github/workflows/b.yml": "on: {push: {paths: ['web/**', '!**.md']}}\njobs:\n"
            + job("paths", "echo hello"),
            ".github/workflows/c.yml": "on: {push: {paths-ignore: ['web/**']}}\njobs:\n" + job("ignoring", "npm test"),
            "web/package.json": '{"name": "site"}',
            "api/go.mod": "module example.com/api\n",
            "api/Dockerfile": "FROM go\nCOPY . .\n",
            "web/a.js": "",
            "web/README.md": "",
            "api/a.go": "package a\n",
            "ci/check.sh": "",
        }
    )
    assert jobs(context, "web/a.js") == ["all-npm", "cd", "filter", "paths"]
    assert jobs(context, "api/a.go") == ["directory", "loop", "matrix", "release"]
    assert jobs(context, "ci/check.sh") == ["script"]
    assert jobs(context, "web/README.md") == []


def test_a_language_whose_imports_are_not_read_follows_its_packages(ask):
    project = '<Project Sdk="Microsoft.NET.Sdk"><ItemGroup>{}</ItemGroup></Project>'
    files = {
        "a/A.csproj": project.format(""),
        "b/B.csproj": project.format('<ProjectReference Include="../a/A.csproj"/>'),
    }
    answer = ask(files | {"a/A.fs": "module A"}).blast_radius("a/A.fs")
    assert (names(answer, "package"), answer.confidence.kind) == (["A", "B"], "degraded")


def test_drawings_keep_names_as_text(ask):
    name = 'b"]`<img>|x.js'
    radius = ask(
        {"a.js": "", name: "import './a.js'", **{f"c{n}.js": "import './a.js'" for n in range(7)}}
    ).blast_radius("a.js")
    lines = to_mermaid(radius).splitlines()
    assert lines[:3] == ["flowchart LR", '  n0(["a.js changed"])', '  n1["file b#34;#93;#96;#60;img#62;#124;x.js"]']
    assert '  n7("and 2 more files")' in lines and "  n0 --> n1" in lines
    markdown = to_markdown(radius)
    assert "This change affects 8 files." in markdown and to_mermaid(radius) in markdown
    assert '| `` b"]`<img>\\|x.js `` | b"\\]\\`\\<img\\>\\|x.js imports a.js |' in markdown
