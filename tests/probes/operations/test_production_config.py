from tests.support.deployment_samples import COMPOSE, KUBERNETES
from tests.support.rendering_samples import HELM, KUSTOMIZE
from tests.support.repository import fake_secret


def settings(context):
    sources = context.raw("production_config")["sources"]
    return {(each["path"], each["kind"]): {one["name"]: one["value"] for one in each["settings"]} for each in sources}


def test_only_production_is_reported(gather):
    others = {
        "chart/values-staging.yaml": "replicas: 1\n",
        "values-pre-prod.yaml": "a: 1\n",
        "products/values.yaml": "a: 1\n",
    }
    found = settings(gather(HELM | KUSTOMIZE | others, "production_config"))
    overlay = "overlays/prod/kustomization.yaml"
    assert {path for path, _ in found} == {"chart/Chart.yaml", "chart/values-prod.yaml", overlay}
    assert found["chart/values-prod.yaml", "values"] == {"image.tag": "2.5.0", "replicas": "6", "cron": "true"}
    assert found[overlay, "config_map"] == {"LEVEL": "warn", "REGION": "north"}
    assert {"replicas": "4", "api.image": "example.com/api:2.10", "api.B": "3"}.items() <= found[
        overlay, "workload"
    ].items()


def test_secrets_are_named_but_not_shown(gather):
    secret = fake_secret(length=8)
    files = {
        "values.prod.yaml": f"env: [{{name: MODE, value: strict}}, {{name: API_TOKEN, value: {secret}}}]\nsecrets: {{mail: {secret}}}\n",
        ".env.production": f"export HOST=example.com # main\nSENTRY_DSN={secret}\nDB=postgres://app:{secret}@db/app\n",
        "prod.tfvars": f'zones = ["a", "b"]\ndb = {{ size = 20, password = "{secret}" }}\n',
        "prod/secret-values.yaml": f"mail: {secret}\n",
        "application-prod.properties": f"# note\nserver.port = 80\nspring.datasource.password={secret}\n",
        "appsettings.Production.json": f'{{"Level": "Warning", "ConnectionStrings": {{"Main": "{secret}"}}}}',
    }
    context = gather(files, "production_config")
    assert not context.holds(secret)
    found = settings(context)
    assert found["values.prod.yaml", "values"] == {"env.MODE": "strict"}
    assert found["prod.tfvars", "tfvars"] == {"zones": "a b", "db.size": "20"}
    assert found["application-prod.properties", "application"] == {"server.port": "80"}
    assert found[".env.production", "dotenv"]["HOST"] == "example.com"
    assert context.raw("production_config")["sources"][-1]["withheld"] == ["env.API_TOKEN", "secrets.mail"]


def test_required_variables_say_why(gather):
    context = gather(KUBERNETES | COMPOSE | {".env.example": "# Fill in\nSMTP_URL=\n"}, "production_config")
    assert [
        (each["name"], each["reason"], each["line"]) for each in context.raw("production_config")["required_variables"]
    ] == [
        ("FROM_HOST", "caller", 7),
        ("LOGIN", "secret", 24),
        ("REGION", "no_default", 7),
        ("SMTP_URL", "example_file", 2),
    ]
    assert "To be supplied: `FROM_HOST`, `LOGIN`, `REGION`, `SMTP_URL`." in context.report


def test_a_broken_file_is_named(gather):
    context = gather({"values-prod.yaml": "a: [\n", ".env.prod": "A=1\n"}, "production_config")
    assert context.warnings("production_config") == [("parse_error", "values-prod.yaml", 2)]
    assert context.yaml["production_config"]["sources"][0]["settings"] == {"A": "1"}


def test_it_is_skipped_without_production_settings(gather):
    assert gather({"values-dev.yaml": "a: 1\n"}, "production_config").status("production_config")["status"] == "skipped"
