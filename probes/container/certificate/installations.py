"""Finds the steps of a Dockerfile that add certificates."""

import re
from collections.abc import Iterator
from itertools import pairwise
from typing import Literal, NamedTuple

from codegenie.delivery.docker.build_context import BuildContext, Tree, absolute
from codegenie.delivery.images import certificate_places as places
from codegenie.sdk.paths import ancestors
from codegenie.syntax.programs import program_name, unwrap
from codegenie.syntax.shell_script import Invocation, Script
from codegenie_schemas.slices.certificate import Installation
from codegenie_schemas.slices.dockerfile import Copy, Dockerfile, Stage

_HINT = re.compile(r"(?i)cert|trust|keytool|\.(?:crt|pem|cer)\b|ca[-_]?(?:file|info|bundle)")
_PACKAGE_MANAGERS = {"apt", "apt-get", "apk", "yum", "dnf", "microdnf", "tdnf", "zypper"}
_PACKAGE = re.compile(r"(ca-certificates(?:-java|-bundle|-mozilla)?)(?:[=~<>].*)?")
_TOOL_SETTINGS = {"cafile", "http.sslcainfo", "global.cert"}


class _Step(NamedTuple):
    method: Literal["copy", "trust_store_update", "java_keystore", "append_to_bundle", "download", "setting", "package"]
    detail: str
    target: str | None = None
    custom: bool = True
    files: tuple[str, ...] = ()


def _is_trusted_place(path: str) -> bool:
    return any(pattern.fullmatch(path) for pattern in (places.ANCHORS, places.BUNDLE, places.TRUSTED_FOLDER))


def _after(arguments: list[str], *options: str) -> str | None:
    return next((value for option, value in pairwise(arguments) if option in options), None)


def _steps_of_command(call: Invocation) -> Iterator[_Step]:
    program, *arguments = unwrap(call.arguments)[-1]
    name = program_name(program)
    if name in ("update-ca-certificates", "update-ca-trust", "c_rehash"):
        yield _Step("trust_store_update", name, custom=False)
    elif name == "trust" and arguments[:1] == ["anchor"]:
        yield _Step("trust_store_update", "trust anchor")
    elif name == "keytool" and any(word.startswith("-import") for word in arguments):
        store = _after(arguments, "-keystore", "-destkeystore") or ("cacerts" if "-cacerts" in arguments else None)
        yield _Step("java_keystore", name, store)
    elif name in _PACKAGE_MANAGERS and {"install", "add", "reinstall", "in"} & set(arguments):
        yield from (
            _Step("package", found[1], custom=False) for word in arguments if (found := _PACKAGE.fullmatch(word))
        )
    elif name in ("curl", "wget"):
        target = _after(
            arguments, "--output", "--output-document", "-P", *(w for w in arguments if re.fullmatch(r"-\w*[oO]", w))
        )
        target = next(iter(call.writes_to), target)
        urls = [word for word in arguments if "://" in word]
        if (target and _is_trusted_place(target)) or any(places.FILE_NAME.fullmatch(url) for url in urls):
            yield _Step("download", name, None if target in urls else target)
    elif name in ("cp", "mv", "install", "ln") and len(arguments) > 1 and _is_trusted_place(arguments[-1]):
        yield _Step("copy", arguments[-2], arguments[-1], custom=not _is_trusted_place(arguments[-2]))
    elif "config" in arguments and (
        setting := next((word for word in arguments if word.lower() in _TOOL_SETTINGS), None)
    ):
        yield _Step("setting", f"{name} {setting}", _after(arguments, setting))
    else:
        for target in call.writes_to + (arguments if name == "tee" else []):
            if places.BUNDLE.fullmatch(target) or places.ANCHORS.fullmatch(target):
                yield _Step("append_to_bundle" if places.BUNDLE.fullmatch(target) else "copy", name, target)


def _step_of_copy(copy: Copy, context: BuildContext, certificate_files: set[str]) -> _Step | None:
    target, sources = absolute(copy.workdir, copy.dest), set(context.sources_of(copy))
    named = any(places.FILE_NAME.fullmatch(source) for source in copy.sources)
    is_named = named and (not sources or sources & certificate_files)
    if not (is_named or _is_trusted_place(target) or places.SYSTEM_FOLDER.fullmatch(target)):
        return None
    files = sorted(path for path in certificate_files if not sources.isdisjoint([path, *ancestors(path)]))
    if not (files or is_named or _is_trusted_place(target) or copy.from_):
        return None  # Such as openssl.cnf, or a key.
    is_system_bundle = bool(copy.from_) and all(
        (places.SYSTEM_FOLDER.fullmatch(absolute(None, source)) or places.BUNDLE.fullmatch(source))
        and not places.ANCHORS.fullmatch(source)
        for source in copy.sources
    )
    if any("://" in source for source in copy.sources):
        return _Step("download", "ADD", target)
    return _Step("copy", " ".join(copy.sources), target, not is_system_bundle, tuple(files))


def _steps_of(stage: Stage, context: BuildContext, certificate_files: set[str]) -> Iterator[tuple[int, _Step]]:
    for copy in stage.copy_:
        if step := _step_of_copy(copy, context, certificate_files):
            yield copy.line, step
    for run in stage.run_steps:
        if any(map(_HINT.search, run.command)):
            is_exec = run.form == "exec"
            calls = [Invocation(run.command, run.line, [])] if is_exec else Script(run.command[0]).invocations()
            yield from ((run.line, step) for call in calls for step in _steps_of_command(call))
    for name, value in stage.env.items():
        if (target := places.named_by(name, value)) and stage.env_lines[name] > stage.line:
            yield stage.env_lines[name], _Step("setting", name, target, custom=not places.BUNDLE.fullmatch(target))
    for start in (stage.entrypoint, stage.cmd):
        if start and start.line > stage.line and (found := places.JAVA_TRUST_STORE.search(" ".join(start.command))):
            yield start.line, _Step("setting", "javax.net.ssl.trustStore", found[1])


def installations(dockerfile: Dockerfile, tree: Tree, certificate_files: set[str]) -> Iterator[Installation]:
    context, final = BuildContext(dockerfile, tree), {stage.index for stage in dockerfile.final_lineage()}
    customized: set[str | None] = set()  # The stages whose trust store is no longer the distribution's.
    for stage in dockerfile.stages:
        is_custom = stage.inherits_from in customized
        from_customized = {copy.line for copy in stage.copy_ if copy.from_ in customized}
        for line, step in sorted(_steps_of(stage, context, certificate_files), key=lambda placed: placed[0]):
            custom = step.custom or line in from_customized or (is_custom and step.method == "trust_store_update")
            is_custom |= custom and (step.method == "trust_store_update" or _is_trusted_place(step.target or ""))
            yield Installation(
                path=dockerfile.path,
                line=line,
                stage=stage.index,
                in_final_image=stage.index in final,
                method=step.method,
                detail=step.detail,
                target=step.target,
                custom=custom,
                files=list(step.files),
            )
        if is_custom:
            customized |= {stage.name or str(stage.index)}
