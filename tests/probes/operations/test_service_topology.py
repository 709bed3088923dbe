import json

import pytest


def deployment(name, env=None, **container):
    container = {
        "name": name,
        "image": name,
        "env": [{"name": key, "value": value} for key, value in (env or {}).items()],
        **container,
    }
    pod = {
        "metadata": {"labels": {"app": name}},
        "spec": {"serviceAccountName": f"{name}-account", "containers": [container]},
    }
    return manifest("apps/v1", "Deployment", name, template=pod)


def manifest(api, kind, name, **spec):
    return json.dumps({"apiVersion": api, "kind": kind, "metadata": {"name": name}, "spec": spec}) + "\n---\n"


@pytest.fixture
def edges(gather):
    def run(files):
        context = gather(files, "service_topology")
        assert context.warnings("service_topology") == []
        return {(edge["from"], edge["to"]): edge["evidence"] for edge in context.raw("service_topology")["edges"]}

    return run


def test_a_variable_leads_through_a_service_to_the_workload_behind_it(edges):
    calls = {
        "CART_ADDR": "basket.shop.svc.cluster.local:80",
        "RATES_URL": "https://rates.example.com/v1",
        "BROKERS": "a:9092,queue:9092",
    }
    not_calls = {
        "DB_USER": "db",
        "DB_NAME": "db",
        "PUBLIC_URL": "https://example.com",
        "API_URL": "http://localhost:1",
        "DOCS": "https://example.com",
    }
    web = deployment(
        "web", calls | not_calls, envFrom=[{"configMapRef": {"name": "shared"}}], args=["--cache-host", "cache"]
    )
    found = edges(
        {
            "web.yaml": web,
            "others.yaml": "".join(map(deployment, ["cart", "db", "queue", "cache", "search"]))
            + manifest("v1", "Service", "basket", selector={"app": "cart"}),
            "shared.yaml": "apiVersion: v1\nkind: ConfigMap\nmetadata: {name: shared}\ndata:\n  INDEX: http://search:9200\n",
        }
    )
    assert set(found) == {("web", callee) for callee in ("cart", "rates.example.com", "a", "queue", "cache", "search")}
    assert found["web", "search"] == [{"kind": "variable", "path": "shared.yaml", "line": 5, "detail": "INDEX"}]


def test_compose_projects_do_not_share_names(gather):
    context = gather(
        {
            "a/compose.yaml": "services:\n  web: {image: w, environment: {DSN: 'jdbc:mysql://sql/x'}}\n  db: {image: d, container_name: sql}\n",
            "b/compose.yaml": "services:\n  web: {image: w, depends_on: {cache: {}}, environment: {NOTE: 'db:5432'}}\n  cache: {image: c}\n",
        },
        "service_topology",
    )
    found = context.raw("service_topology")
    assert [(edge["scope"], edge["from"], edge["to"]) for edge in found["edges"]] == [
        ("a", "web", "db"),
        ("b", "web", "cache"),
    ]
    assert found["services"][0]["workloads"] == [{"path": "a/compose.yaml", "name": "db"}]
    assert "| `db` | `a` |  | `web` |" in context.report


def test_ingresses_and_meshes(edges):
    def from_account(name):
        return [{"from": [{"source": {"principals": [f"cluster.local/ns/shop/sa/{name}-account"]}}]}]

    def to(name):
        return {"matchLabels": {"app": name}}

    istio, linkerd = "security.istio.io/v1", "policy.linkerd.io/v1beta1"
    objects = [
        *map(deployment, "abcd"),
        manifest("networking.k8s.io/v1", "Ingress", "in", defaultBackend={"service": {"name": "a"}}),
        manifest(
            "gateway.networking.k8s.io/v1",
            "HTTPRoute",
            "r",
            parentRefs=[{"name": "edge"}],
            rules=[{"backendRefs": [{"name": "b"}]}],
        ),
        manifest(
            "networking.istio.io/v1",
            "VirtualService",
            "v",
            hosts=["b"],
            http=[{"match": [{"sourceLabels": {"app": "a"}}], "route": [{"destination": {"host": "b.shop"}}]}],
        ),
        manifest(istio, "AuthorizationPolicy", "allow", selector=to("c"), rules=from_account("b")),
        manifest(istio, "AuthorizationPolicy", "deny", action="DENY", selector=to("c"), rules=from_account("a")),
        manifest(linkerd, "Server", "d-http", podSelector=to("d")),
        manifest(
            linkerd,
            "ServerAuthorization",
            "s",
            server={"name": "d-http"},
            client={"meshTLS": {"serviceAccounts": [{"name": "c-account"}]}},
        ),
        manifest(
            "consul.hashicorp.com/v1alpha1",
            "ServiceIntentions",
            "i",
            destination={"name": "a"},
            sources=[{"name": "d", "action": "allow"}, {"name": "b", "action": "deny"}],
        ),
    ]
    assert {pair: evidence[0]["kind"] for pair, evidence in edges({"all.yaml": "".join(objects)}).items()} == {
        ("ingress/in", "a"): "ingress",
        ("gateway/edge", "b"): "gateway_api",
        ("a", "b"): "istio",
        ("b", "c"): "istio",
        ("c", "d"): "linkerd",
        ("d", "a"): "consul",
    }


def test_backstage_and_consul_files(edges):
    api = "backstage.io/v1alpha1"
    found = edges(
        {
            "catalog-info.yaml": manifest(
                api, "Component", "web", consumesApis=["api:default/pay-api", "tax"], dependsOn=["resource:db"]
            ),
            "pay/catalog-info.yaml": manifest(
                api, "Component", "pay", providesApis=["pay-api"], dependencyOf=["component:till"]
            ),
            "consul/web.json": json.dumps(
                {
                    "service": {
                        "name": "web",
                        "connect": {"sidecar_service": {"proxy": {"upstreams": [{"destination_name": "mail"}]}}},
                    }
                }
            ),
            "rules.hcl": 'Kind = "service-intentions"\nName = "db"\nSources = [\n{ Name = "pay", Action = "allow" },\n{ Name = "*" }]\n',
        }
    )
    assert set(found) == {
        ("web", "pay"),
        ("web", "tax"),
        ("web", "db"),
        ("till", "pay"),
        ("web", "mail"),
        ("pay", "db"),
    }
    assert found["pay", "db"][0]["line"] == 4


def test_it_is_skipped_without_services(gather):
    assert gather({"a.yaml": "a: 1\n"}, "service_topology").status("service_topology")["status"] == "skipped"
