"""Runs the image under strace, if the user asked for that, and reports what it used."""

import errno

from codegenie import sdk
from codegenie.delivery.images.image_layout import given_identity, host_platform, image_parts, open_image
from codegenie.sdk.limits import LOCKFILE_BYTES
from codegenie_schemas.scenarios import Scenarios
from codegenie_schemas.slices.runtime_trace import Failed, RuntimeTraceFacts
from probes.container.runtime_trace.isolation import unavailable
from probes.container.runtime_trace.smoke_script import with_own_smoke_test
from probes.container.runtime_trace.tracing import trace_image

_SETTINGS = ".codegenie/scenarios.yaml"


def _prebuilt(probe: sdk.Probe, files: list[sdk.SourceFile]) -> RuntimeTraceFacts:
    try:
        (file,) = files
        facts = RuntimeTraceFacts.model_validate_json(file.text(LOCKFILE_BYTES))
    except ValueError:
        raise sdk.ProbeFailure(
            "bad_trace", "A prebuilt trace must be one file, a gather's raw/runtime-trace.json"
        ) from None
    return facts.model_copy(update={"given_image": given_identity(probe.files)})


def _settings(probe: sdk.Probe) -> Scenarios:
    """A mistake fails the probe: the defaults would run something other than what the user meant."""
    try:
        return sdk.validated(probe.by_path[_SETTINGS].yaml(), Scenarios) if _SETTINGS in probe.by_path else Scenarios()
    except sdk.InputError as error:
        raise sdk.ProbeFailure(error.code, f"{_SETTINGS}:{error.line or 1}: {error.message}") from None


def _traced(probe: sdk.Probe) -> RuntimeTraceFacts | sdk.Skip:
    if not (parts := image_parts(probe.files)):
        raise sdk.ProbeFailure("no_image", "A trace was asked for, but no image was given")
    settings = with_own_smoke_test(_settings(probe), probe)
    if missing := [name for name in ("strace", "bwrap", "unshare") if name not in probe.tools]:
        return sdk.Skip(
            "tool_missing", f"It needs {', '.join(missing)}: install the packages strace, bubblewrap and util-linux."
        )
    with open_image(parts) as image:
        if image.identity.platform not in (None, host_platform()):
            raise sdk.ProbeFailure(
                "other_platform", f"The image is for {image.identity.platform}, not {host_platform()}"
            )
        try:
            return trace_image(probe.tools, image, settings)
        except OSError as error:
            if error.errno in (errno.ENOSPC, errno.EDQUOT):
                raise unavailable("there is no room to unpack it") from None
            raise


def gather(probe: sdk.Probe) -> RuntimeTraceFacts | sdk.Skip:
    prebuilt = [file for file in probe.files if file.group == "trace"]
    facts = _prebuilt(probe, prebuilt) if prebuilt else _traced(probe)
    if isinstance(facts, RuntimeTraceFacts) and facts.completeness != "complete":
        probe.lower_confidence("medium" if facts.completeness == "partial" else "low")
        for name, outcome in facts.scenarios.items():
            if isinstance(outcome, Failed):
                probe.warn("scenario_failed", f"{name}: {outcome.message}")
    return facts


if __name__ == "__main__":
    sdk.run(gather)
