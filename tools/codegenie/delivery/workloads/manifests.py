"""Plain Kubernetes manifests, in YAML or JSON."""

import re

from codegenie import sdk
from codegenie.delivery.environments import environment_of
from codegenie.delivery.kubernetes_objects import is_go_template, parse_manifests, text_to_search, unlisted
from codegenie.delivery.workloads.findings import Findings
from codegenie.delivery.workloads.kubernetes import Rendering, pod_template, read_objects
from codegenie.sdk.located import located
from codegenie.sdk.yaml_reader import parse_yaml_documents

_HINT = r"""\bapiVersion["']?\s*:"""

_PLACEHOLDER = re.compile(r"(?<!\$)\{\{\s*+([\w.]++)[^{}\n]*+\}\}")


def _documents(file: sdk.SourceFile) -> list[sdk.Node]:
    if file.name.lower().endswith(".json"):
        return [file.json()]
    try:
        return file.parse(parse_manifests)
    except sdk.InputError:
        # Deploy scripts and Ansible fill in `{{ name }}`, which is not YAML until then.
        if not _PLACEHOLDER.search(file.text()):
            raise
        return file.parse(lambda text: parse_yaml_documents(_PLACEHOLDER.sub(r"${\1}", text)))


def read_all(probe: sdk.Probe, findings: Findings) -> None:
    json_files = [file for file in probe.matching("**/*.json") if file.path not in findings.claimed]
    for file in findings.unclaimed_yaml(_HINT) + [
        file for file in json_files if '"apiVersion"' in text_to_search(file)
    ]:
        with probe.reading(file):
            text = file.text()
            try:
                documents = _documents(file)
            except sdk.InputError:
                if is_go_template(text):
                    raise sdk.InputError(
                        "It is a template outside any chart, so it was not rendered", code="template_not_rendered"
                    ) from None
                raise
            objects = [located(document, file.path) for document in unlisted(documents) if "apiVersion" in document]
            for unnamed in documents:
                if "apiVersion" in unnamed and not unnamed["kind"].text and pod_template(unnamed):
                    probe.warn(
                        "parse_error",
                        "An object with containers has no `kind`, so it was skipped",
                        file.path,
                        unnamed.line,
                    )
            findings.add(read_objects(objects, Rendering(file.path, "kubernetes", environment_of(file.path))))
