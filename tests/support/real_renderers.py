"""The real helm and kustomize, and a view of a workload that can be taken of their output and of ours."""

import subprocess

import yaml

from codegenie.bazel.install import conda_program
from codegenie.bazel.locations import cache_folder

PACKAGES = ["kubernetes-helm==4.2.0", "kustomize==5.8.1"]


def install_renderers():
    """Returns the folder that holds both programs."""
    prefix = cache_folder() / "-".join(PACKAGES).replace("==", "-")
    if not all((prefix / "bin" / name).exists() for name in ("helm", "kustomize")):
        conda = conda_program()
        assert conda, "helm and kustomize come from conda-forge; install micromamba"
        options = ["--yes", "--quiet", "--prefix", prefix, "--override-channels", "--channel", "conda-forge"]
        subprocess.run([conda, "create", *options, *PACKAGES], check=True, capture_output=True)
    return prefix / "bin"


def _text(value):
    return str(value).lower() if isinstance(value, bool) else None if value is None else str(value)


def _real_container(container):
    return {
        "image": container["image"],
        "ports": list(dict.fromkeys(port["containerPort"] for port in container.get("ports") or [])),
        "command": [_text(word) for key in ("command", "args") for word in container.get(key) or []],
        "variables": {entry["name"]: _text(entry.get("value")) for entry in container.get("env") or []},
        "mounts": sorted(mount["mountPath"] for mount in container.get("volumeMounts") or []),
    }


def real_workloads(*command):
    output = subprocess.run(command, check=True, capture_output=True, text=True, timeout=60).stdout
    workloads = {}
    for document in filter(None, yaml.load_all(output, yaml.CSafeLoader)):
        spec = document.get("spec") or {}
        template = spec.get("jobTemplate", {}).get("spec", spec).get("template") or {}
        if pod := template.get("spec") if "containers" in template.get("spec", {}) else None:
            containers = pod["containers"] + (pod.get("initContainers") or [])
            workloads[document["kind"], document["metadata"]["name"]] = {
                "namespace": document["metadata"].get("namespace"),
                "replicas": spec.get("replicas"),
                "service_account": pod.get("serviceAccountName"),
                "labels": {
                    key: _text(value) for key, value in (template.get("metadata", {}).get("labels") or {}).items()
                },
                "containers": {container["name"]: _real_container(container) for container in containers},
            }
    return workloads


def _our_container(container):
    return {
        **{key: container[key] for key in ("image", "ports", "command")},
        "variables": {variable["name"]: variable["value"] for variable in container["variables"]},
        "mounts": sorted(container["mounts"]),
    }


def our_workloads(facts, path, values_file=None):
    workloads = {}
    for workload in facts["workloads"]:
        only_with = [each for each in workload["inputs"] if workload["source"] == "helm" and "values-" in each]
        if workload["path"] == path and only_with in ([], [values_file]) and workload["kind"] != "Pod":
            version = next((each for each in workload["overrides"] if each["path"] == values_file), workload)
            workloads[workload["kind"], workload["name"]] = {
                **{key: workload[key] for key in ("namespace", "service_account", "labels")},
                "replicas": version["replicas"],
                "containers": {container["name"]: _our_container(container) for container in version["containers"]},
            }
    return workloads
