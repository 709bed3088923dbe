"""`image-check`."""

import posixpath
import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Annotated, Literal, NamedTuple

from codegenie.query.answer import Answer
from codegenie.query.basis import Basis
from codegenie.query.impact.build_context import runs_code
from codegenie.query.impact.layout import load_route
from codegenie.query.snapshot import Snapshot
from codegenie.query.verb import Tool, Verb
from codegenie.query.verbs.dockerfile import dockerfiles_basis, find_dockerfiles
from codegenie.query.verbs.runtime_requirements import system_packages
from codegenie.syntax.base_images import WELL_KNOWN, Base, base_named
from codegenie.syntax.languages import language_of
from codegenie.syntax.programs import INITS, is_computed, program_name, unwrap
from codegenie_schemas.route import RouteImage
from codegenie_schemas.slices.certificate import CertificateFacts
from codegenie_schemas.slices.dockerfile import Dockerfile
from codegenie_schemas.slices.entrypoint import EntrypointFacts, ShellScript
from codegenie_schemas.slices.shell_usage import ShellUsageFacts

Kind = Literal["run", "entrypoint", "healthcheck", "workload", "ci", "code"]

_KINDS: dict[str, Kind] = {"RUN": "run", "HEALTHCHECK": "healthcheck", "ENTRYPOINT": "entrypoint", "CMD": "entrypoint"}
_PACKAGES_PROGRAMS = {
    "imagemagick": "convert identify magick",
    "postgresql-client": "psql pg_isready",
    "netcat-openbsd": "nc",
    "procps": "ps pgrep pkill kill",
    "openssh-client": "ssh",
    "gettext-base": "envsubst",
    "gettext": "envsubst",
    "nodejs": "node",
    "gnupg": "gpg",
    "build-essential": "gcc g++ make",
    "ca-certificates": "update-ca-certificates openssl",
}
_STARTED_BY_A_SCRIPT = re.compile(r"\b(?:installDist|distTar|distZip|appassembler)\b|build/(?:install|distributions)/")
_FOLDER_OF_PROGRAMS = re.compile(r"(?:^|/)(?:s?bin|\.?venv|usr(?:/local)?|\.local|node_modules|bundle)/?$")


@dataclass(frozen=True)
class MissingProgram:
    need: str
    kind: Kind
    file: str
    line: int | None = None


def _is_an_argument(word: str, base: Base) -> bool:
    """A base's own entrypoint takes CMD as its arguments. A file is right there, and a program's name is a mistake."""
    return base.has_entrypoint and program_name(word) not in WELL_KNOWN and bool(re.search(r"[./]", word))


class _Built(NamedTuple):
    """A Dockerfile, and the stage that a build of it stops at."""

    whole: Dockerfile
    file: Dockerfile  # Without the stages after that one.

    def has(self, path: str, target: str | None) -> bool:
        """Whether a fact about this Dockerfile and target is about this image."""
        return path == self.file.path and len(self.whole.up_to(target).stages) == len(self.file.stages)


def _images_meant(snapshot: Snapshot, name: str, files: list[Dockerfile]) -> Iterator[_Built]:
    """A workload's name stands for the stages that it runs, and any other name for the final one."""
    workloads = snapshot.index.view(load_route).workloads
    runs = [use for workload in workloads if workload.name == name for use in workload.runs]
    for file in files:
        cuts = [file.up_to(use.target) for use in runs if use.image == file.path] or [file]
        yield from {len(cut.stages): _Built(file, cut) for cut in cuts}.values()


def _route_images(snapshot: Snapshot, built: _Built) -> list[RouteImage]:
    images = [image for image in snapshot.index.view(load_route).images if image.name == built.file.path]
    if built.file is built.whole:
        return images
    lines = {copy.line for stage in built.file.final_lineage() for copy in stage.copy_}
    return [
        replace(image, inputs=[replace(source, in_final_stage=source.line in lines) for source in image.inputs])
        for image in images
    ]


def _of_instructions(snapshot: Snapshot, built: _Built, base: Base) -> Iterator[MissingProgram]:
    usage, file = snapshot.index.facts(ShellUsageFacts), built.file
    final, uses = file.stages[-1], (*usage.image_uses, *usage.of_targets) if usage else ()
    for use in (use for use in uses if built.has(use.path, use.target)):
        for program in (use.shell or "sh", *use.programs):
            yield MissingProgram(program, _KINDS[use.instruction], file.path, use.line)
    commands = [("RUN", step) for stage in file.final_lineage() for step in stage.run_steps]
    check, start = final.healthcheck and final.healthcheck.test, final.entrypoint or final.cmd
    for instruction, command in (
        *commands,
        ("HEALTHCHECK", check),
        ("ENTRYPOINT" if final.entrypoint else "CMD", start),
    ):
        if command and command.form == "exec":
            following = (
                final.cmd.command if instruction == "ENTRYPOINT" and final.cmd and final.cmd.form == "exec" else []
            )
            for program, *_ in unwrap(command.command + following):
                if instruction != "CMD" or not _is_an_argument(program, base):
                    yield MissingProgram(program, _KINDS[instruction], file.path, command.line)


def _of_start_script(snapshot: Snapshot, built: _Built) -> Iterator[MissingProgram]:
    facts, file = snapshot.index.facts(EntrypointFacts), built.file
    starts = (*facts.entrypoints, *facts.of_targets) if facts else ()
    for start in (start for start in starts if built.has(start.path, start.target)):
        if start.starts and start.starts.interpreter:
            yield MissingProgram(start.starts.interpreter, "entrypoint", file.path, start.line)
        if isinstance(script := start.starts, ShellScript):
            yield from (MissingProgram(used.name, "entrypoint", script.path, used.line) for used in script.programs)
        steps = (
            text
            for stage in file.stages
            for text in (*stage.run, *(f"{path}/" for copy in stage.copy_ for path in copy.sources))
        )
        if (
            "bin/" in (start.program or "")
            and program_name(start.program or "") != "java"
            and any(map(_STARTED_BY_A_SCRIPT.search, steps))
        ):
            # Gradle's start script.
            yield from (
                MissingProgram(program, "entrypoint", file.path, start.line)
                for program in ("sh", "uname", "xargs", "sed", "tr")
            )


def _of_others(snapshot: Snapshot, built: _Built, base: Base) -> Iterator[MissingProgram]:
    entrypoint = built.file.stages[-1].entrypoint
    last = program_name(unwrap(entrypoint.command)[-1][0]) if entrypoint and entrypoint.command else None
    hands_over = last is None or last in INITS or last.endswith(".sh") or "entrypoint" in last
    for need in snapshot.index.view(load_route).needs:
        is_argument = need.follows_entrypoint and (not hands_over or _is_an_argument(need.program, base))
        if built.has(need.image, need.target) and not is_argument:
            yield MissingProgram(need.program, need.kind, need.path, need.line)


def _of_code(snapshot: Snapshot, images: list[RouteImage], basis: Basis) -> Iterator[MissingProgram]:
    usage = snapshot.index.facts(ShellUsageFacts)
    for call in usage.shell_outs if usage else ():
        if not call.in_test and any(runs_code(image, call.path) for image in images):
            programs = [*(["sh"] if call.shell else []), *filter(None, [call.program])]
            yield from (MissingProgram(program, "code", call.path, call.line) for program in programs)
            if not call.program or call.shell is None:
                basis.gap(
                    "computed_program", call.path, "which program is started is decided as it runs in {}", call.line
                )
    if usage and usage.languages_not_read:
        for path in snapshot.index.digests:
            language = language_of(path)
            is_unread = language and not {language.name, path.rpartition(".")[2]}.isdisjoint(usage.languages_not_read)
            if is_unread and any(runs_code(image, path) for image in images):
                basis.gap("language_not_read", path, "the programs that {} starts are not looked for")


def _absolute(workdir: str | None, path: str) -> str:
    return posixpath.normpath(posixpath.join("/", workdir or "", path))


class _Added:
    """What the final stage puts on top of its base."""

    def __init__(self, file: Dockerfile, base: Base) -> None:
        stages = file.final_lineage()
        copies = [copy for stage in stages for copy in stage.copy_]
        self._workdir, self._folders = file.stages[-1].workdir, [_absolute(copy.workdir, copy.dest) for copy in copies]
        self._names = {posixpath.basename(path) for copy in copies for path in (*copy.sources, copy.dest)}
        commands = " ".join(command for stage in stages for command in stage.run)
        can_install = any(base.has(manager) and manager in commands for manager in ("apk", "apt"))
        for package in system_packages(file) if can_install else ():
            name = package.partition("=")[0]
            self._names.update([name, *_PACKAGES_PROGRAMS.get(name, "").split()])
        is_installing = bool(base.has("sh")) and bool(re.search(r"\b(?:install|add|ci|sync|enable)\b", commands))
        self._may_have_more = is_installing or any(map(_FOLDER_OF_PROGRAMS.search, self._folders))

    def has(self, program: str) -> bool:
        name = program_name(program)
        if name in self._names or name in WELL_KNOWN:
            return name in self._names
        if "/" not in program:
            return self._may_have_more
        path = _absolute(self._workdir, program)
        return self._may_have_more or any(f"{path}/".startswith(f"{folder.rstrip('/')}/") for folder in self._folders)


def _gathered_image(snapshot: Snapshot) -> Base | None:
    """The image that the gather was given, where only one Dockerfile could have made it."""
    facts = snapshot.index.facts(CertificateFacts)
    programs = facts.image.programs if facts and facts.image else None
    return (
        Base(frozenset(programs), is_closed=True)
        if programs is not None and len(find_dockerfiles(snapshot, None)) == 1
        else None
    )


def image_check(
    snapshot: Snapshot,
    name: str,
    *,
    base: Annotated[str | None, "check against this image, and not its own base"] = None,
) -> Answer[MissingProgram]:
    """The programs that an image is asked to run, and that its base lacks."""
    files = find_dockerfiles(snapshot, name)
    basis = dockerfiles_basis(snapshot, name, files).uses(
        "entrypoint", "shell_usage", "deployment", "ci", "delivery_graph"
    )
    if snapshot.index.note("is_from_first_release"):
        basis.gap("old_context", ".", "this context does not hold what workloads and CI run in an image: gather again")
    for warning in snapshot.index.envelope["probes"].get("entrypoint", {}).get("warnings", ()):
        if warning["code"] == "undeclared_input" and any(file.path == warning["path"] for file in files):
            basis.gap("file_not_read", warning["path"], "the file that {} starts is not read, and may be a script")
    missing: dict[MissingProgram, None] = {}
    for built in _images_meant(snapshot, name, files):
        file = built.file
        reference = base or file.stages[-1].base_image
        listed, gathered = base_named(reference), None if base or file is not built.whole else _gathered_image(snapshot)
        known = gathered._replace(has_entrypoint=bool(listed and listed.has_entrypoint)) if gathered else listed
        if known is None:
            basis.gap(
                "base_unknown", file.path, f"what {reference} holds is not known, so all that {{}} needs is listed"
            )
        have = known or Base(frozenset(), is_closed=True)
        images, added = _route_images(snapshot, built), _Added(file, have)
        asked = [
            *_of_instructions(snapshot, built, have),
            *_of_start_script(snapshot, built),
            *_of_others(snapshot, built, have),
        ]
        for need in (*asked, *_of_code(snapshot, images, basis)):
            program = program_name(need.need)
            if is_computed(need.need) or program.startswith("-") or added.has(need.need) or have.has(program):
                continue
            if have.has(program) is None:
                basis.gap(
                    "program_unknown",
                    need.file,
                    f"it is not known whether {reference} has {program}, as {{}} needs",
                    need.line,
                )
            else:
                missing[replace(need, need=program)] = None
    return basis.answer(missing)


VERB = Verb(image_check, "NAME", [Tool("check_image")])
