"""Reports where secrets are, in the files and, if that was asked for, in the history."""

from codegenie import sdk
from codegenie.indexes.scan_results import joined
from codegenie_schemas.slices.secret_scan import SecretFacts


def gather(probe: sdk.Probe) -> SecretFacts | sdk.Skip:
    history: dict[str, object] = next(iter(sdk.shard_results(probe, "history")), {})
    return joined(probe, "secrets", SecretFacts, **history)


if __name__ == "__main__":
    sdk.run(gather)
