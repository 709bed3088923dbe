"""The main function of an extractor."""

from collections.abc import Callable, Mapping
from typing import Any

from codegenie.sdk.files import SourceFile
from codegenie.sdk.output import redacted, write_json
from codegenie.sdk.redaction import redact_tokens
from codegenie.sdk.step import Step, action


def run_extractor(
    extract: Callable[[SourceFile], Mapping[str, object]], prepare: Callable[[list[SourceFile]], None] | None = None
) -> None:
    """Calls `extract` on each file of one shard.

    It returns the file's facts by stream, as JSON data, and leaves out a stream for which it has none.
    If it raises, the probes that read any of its streams get a warning about that file.
    `prepare` is called first, with the rule's `shared_inputs`.
    """
    with action() as spec:
        step = Step(spec)
        if prepare:
            prepare([SourceFile(*entry) for entry in spec["shared"]])
        streams: dict[str, dict[str, Any]] = {stream: {} for stream in spec["outputs"]}
        for file in step.files:
            with step.reading(file):
                for stream, facts in extract(file).items():
                    streams[stream][redact_tokens(file.path)] = redacted(facts)
        for stream, path in spec["outputs"].items():
            write_json(path, {"facts": streams[stream], "warnings": step.warnings()})
        step.write_digests()
