"""A step that is a Kubernetes container, as in Tekton and Argo."""

from codegenie import sdk
from codegenie.delivery.ci.jobs import JobBuilder, Scope, first_line
from codegenie.delivery.kubernetes_objects import descendants, named_values
from codegenie.sdk.paths import name_of

_SHELLS = ("sh", "bash", "ash", "zsh")


def secret_names(node: sdk.Node) -> set[str]:
    found = [
        child if key == "secretName" else child["name"]
        for key, child in descendants(node)
        if key in ("secretName", "secretKeyRef", "secretRef")
    ]
    return {name for step in found for name in step.texts()}


def add_container(job: JobBuilder, container: sdk.Node, outer: Scope) -> None:
    scope = outer.setting(named_values(container["env"])).inside(container["workingDir"].text)
    name, script = container["name"].text, container["script"] or container["source"]
    nodes = container["command"].one_or_many() + container["args"].one_or_many()
    words = [node.text or "" for node in nodes]
    if script:
        job.run_nodes([script], scope, name)
    elif len(words) > 2 and name_of(words[0]) in _SHELLS and words[-2].startswith("-") and "c" in words[-2]:
        job.run([(words[-1], first_line(nodes[-1]))], scope, name)
    elif words:
        if not container["command"] and "kaniko" in (container["image"].text or ""):
            words.insert(0, "/kaniko/executor")  # The image's entrypoint.
        job.run([(" ".join(f'"{word}"' if " " in word else word for word in words), nodes[0].line)], scope, name)
