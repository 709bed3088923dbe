"""Extractors that hand a whole shard to a tool at once."""

from collections.abc import Callable, Mapping
from typing import Any

from codegenie.sdk.errors import InputError, ProbeFailure, TransientFailure
from codegenie.sdk.files import SourceFile
from codegenie.sdk.output import read_json, redacted, write_json
from codegenie.sdk.step import Step, action, describe_crash


class Shard(Step):
    """One shard's `files`, and the rule's `shared_inputs` as `shared`."""

    def __init__(self, spec: dict[str, Any]) -> None:
        super().__init__(spec)
        self.shared = [SourceFile(*entry) for entry in spec["shared"]]

    def write_digests(self) -> None:
        self.files += self.shared
        super().write_digests()


def run_shard(extract: Callable[[Shard], Mapping[str, object]]) -> None:
    """Calls `extract` once. It returns one result for each stream, which probes read with `shard_results`."""
    with action() as spec:
        shard, results, failure = Shard(spec), {}, None
        try:
            results = {stream: redacted(result) for stream, result in extract(shard).items()}
        except ProbeFailure as error:
            failure = [error.reason, error.message]
        except InputError as error:
            failure = [error.code, f"{error.path}: {error.message}"]
        except (TransientFailure, MemoryError):
            raise
        except Exception as error:
            failure = ["crash", describe_crash(error)]
        for stream, path in spec["outputs"].items():
            write_json(
                path, {"result": results.get(stream), "failure": redacted(failure), "warnings": shard.warnings()}
            )
        shard.write_digests()


def shard_results(probe: Step, stream: str) -> list[Any]:
    """Each shard's result. Their warnings are taken over, and if one failed, so does the probe."""
    results = []
    for shard in map(read_json, probe.stream_files(stream)):
        if shard["failure"]:
            raise ProbeFailure(*shard["failure"])
        for warning in shard["warnings"]:
            probe.warn(**warning)
        if shard["result"] is not None:
            results.append(shard["result"])
    return results
