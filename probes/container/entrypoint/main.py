"""Reports how each Dockerfile's image starts."""

import posixpath
from typing import Literal

from codegenie import sdk
from codegenie.delivery.docker.build_context import BuildContext, Tree, absolute
from codegenie.sdk.paths import ancestors, name_of
from codegenie.syntax.programs import interpreter_of, is_computed, is_shell
from codegenie.syntax.shell_script import Script
from codegenie_schemas.slices.deployment import DeploymentFacts
from codegenie_schemas.slices.dockerfile import Dockerfile, DockerfileFacts, Stage
from codegenie_schemas.slices.entrypoint import (
    Entrypoint,
    EntrypointFacts,
    Mention,
    RepositoryFile,
    ShellScript,
    Started,
    UnknownFile,
)
from probes.container.entrypoint.command import Launch, first_process, launch_of
from probes.container.entrypoint.script import bash_features, exec_line, traps

_DEFAULT_PATH = "/usr/local/sbin:/usr/local/bin:/usr/sbin:/usr/bin:/sbin:/bin"


def _places(launch: Launch, name: str, stage: Stage) -> list[str]:
    """Where in the image the file is looked for."""
    workdir = absolute(stage.workdir, launch.folder or "")
    if "/" in name or (launch.file and not is_shell(launch.program or "")):
        return [absolute(workdir, name)]
    search = stage.env.get("PATH", "$PATH").replace("${PATH}", "$PATH").replace("$PATH", _DEFAULT_PATH)
    folders = [".", *search.split(":")] if launch.file else search.split(":")
    return [absolute(workdir, posixpath.join(folder, name)) for folder in folders]


def _read(probe: sdk.Probe, file: sdk.SourceFile, image_path: str, interpreter: str | None) -> Started:
    text = file.text()
    interpreter = interpreter or next(reversed(interpreter_of(text.partition("\n")[0])), None)
    if interpreter and not is_shell(interpreter):
        return RepositoryFile(image_path=image_path, path=file.path, interpreter=interpreter)
    script = Script(text)
    if script.root.has_error:
        line = next((node.start_point[0] + 1 for node in script.nodes() if node.is_error or node.is_missing), None)
        probe.warn(
            "parse_error", "Part of the script was not understood, so its facts may be incomplete", file.path, line
        )
    return ShellScript(
        image_path=image_path,
        path=file.path,
        interpreter=interpreter,
        bash_features=bash_features(script),
        exec_line=exec_line(script),
        traps=traps(script),
        programs=[Mention(name=name, line=line) for name, line in script.programs().items()],
        crlf=text.startswith("#!") and file.read().partition(b"\n")[0].endswith(b"\r"),
    )


def _started(probe: sdk.Probe, dockerfile: Dockerfile, tree: Tree, launch: Launch) -> Started | None:
    stage, name = dockerfile.stages[-1], launch.file or launch.program
    if not name or is_computed(name) or (is_shell(name) and not launch.file):
        return None
    interpreter, places = launch.program if launch.file else None, _places(launch, name, stage)
    context = BuildContext(dockerfile, tree)
    for place in places:
        if not (path := context.origin_of(place, stage)):
            continue
        if path in probe.by_path:
            with probe.reading(probe.by_path[path]):
                return _read(probe, probe.by_path[path], place, interpreter)
        elif is_shell(interpreter) if interpreter else "." not in name_of(path):
            probe.warn(
                "undeclared_input",
                f"It starts {path}, which is not named as shell scripts are and is not read",
                dockerfile.path,
            )
        return RepositoryFile(image_path=place, path=path, interpreter=interpreter)
    if not launch.file and "/" not in name and not name.endswith(".sh"):
        return None  # A program on the PATH.
    others = [BuildContext(dockerfile, tree, folder) for folder in ancestors(dockerfile.path)]
    candidates = {path for other in others for place in places if (path := other.origin_of(place, stage))}
    is_known = len(places) == 1 and (stage.workdir or name.startswith("/"))
    return UnknownFile(
        image_path=places[0] if is_known else name, interpreter=interpreter, candidates=sorted(candidates)
    )


def _entrypoint(probe: sdk.Probe, dockerfile: Dockerfile, tree: Tree) -> Entrypoint:
    stage = dockerfile.stages[-1]
    set_by: list[Literal["ENTRYPOINT", "CMD"]] = ["ENTRYPOINT"] if stage.entrypoint else []
    if stage.cmd and not (stage.entrypoint and stage.entrypoint.form == "shell"):
        set_by.append("CMD")
    leading = next((command for command in (stage.entrypoint, stage.cmd) if command and command.command), None)
    arguments = first_process(stage)
    launch = launch_of(arguments)
    if "ENTRYPOINT" not in set_by and launch.program and launch.program.startswith("-"):
        launch = Launch(None, None, None, None)  # Options for the base image's entrypoint.
    return Entrypoint(
        path=dockerfile.path,
        line=leading.line if leading else None,
        set_by=set_by,
        form=leading.form if leading else None,
        command=arguments,
        init=launch.init,
        program=launch.program,
        starts=_started(probe, dockerfile, tree, launch),
    )


def gather(probe: sdk.Probe) -> EntrypointFacts | sdk.Skip:
    if not (facts := probe.facts_of("dockerfile", DockerfileFacts)):
        return sdk.Skip()
    tree = Tree([*probe.names, *probe.by_path])
    deployment = probe.facts_of("deployment", DeploymentFacts)
    return EntrypointFacts(
        entrypoints=[_entrypoint(probe, dockerfile, tree) for dockerfile in facts.dockerfiles],
        of_targets=[
            _entrypoint(probe, cut, tree).model_copy(update={"target": cut.stages[-1].name})
            for dockerfile in facts.dockerfiles
            for target in (deployment.targets_of(dockerfile.path) if deployment else ())
            if (cut := dockerfile.up_to(target)) is not dockerfile
        ],
    )


if __name__ == "__main__":
    sdk.run(gather)
