"""What every report is read into."""

from collections import defaultdict
from dataclasses import dataclass, field

from codegenie import sdk

_LAST_LINE = 1_000_000
_LONGEST_BLOCK = 2_000


@dataclass
class Measurement:
    """Of one source file."""

    found: set[int] = field(default_factory=set)  # Empty if the report lists only the lines that ran.
    hit: set[int] = field(default_factory=set)
    by_test: dict[str, set[int]] = field(default_factory=lambda: defaultdict(set))

    def add(self, first: int, last: int, ran: bool, test: str = "") -> None:
        if not 0 <= first <= last <= _LAST_LINE:
            raise sdk.InputError("A line number is out of range")
        lines = range(max(first, 1), min(last, first + _LONGEST_BLOCK) + 1)
        self.found.update(lines)
        if ran:
            self.hit.update(lines)
            if test:
                self.by_test[test].update(lines)


Measurements = dict[str, Measurement]  # By the path that the report gives.


def new_measurements() -> Measurements:
    return defaultdict(Measurement)
