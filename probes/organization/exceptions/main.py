"""Reports the time-bounded waivers. Whether one has expired is judged later, so that this needs no date."""

from codegenie import sdk
from codegenie.sdk.authored_files import entries
from codegenie_schemas.slices.exceptions import ExceptionsFacts, Waiver, WaiverRule


def gather(probe: sdk.Probe) -> ExceptionsFacts | sdk.Skip:
    waivers: dict[str, Waiver] = {}
    for file in probe.files:
        for rule, line in filter(None, entries(probe, file, "exceptions", WaiverRule)):
            if rule.id in waivers:
                probe.warn("schema_error", "An earlier exception has the same id; entry skipped", file.path, line)
            else:
                waivers[rule.id] = Waiver(**dict(rule), declared_in=file.path, line=line)
    ordered = sorted(waivers.values(), key=lambda waiver: (waiver.expires, waiver.id))
    return ExceptionsFacts(exceptions=ordered) if ordered or not probe.has_warnings else sdk.Skip()


if __name__ == "__main__":
    sdk.run(gather)
