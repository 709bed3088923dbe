"""A folder of Terraform files, with its variables' defaults and its locals."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import cache, partial
from typing import Any

from codegenie import sdk
from codegenie.sdk.located import Located
from codegenie.sdk.paths import join
from codegenie.sdk.redaction import is_secret_name
from codegenie.syntax.hcl import Block, Evaluator, read_hcl
from codegenie.syntax.hcl_functions import Encoded, to_text

_MOST_INSTANCES = 100


class Module:
    """Also serves Nomad jobs and Bake files, whose variables and locals work alike."""

    def __init__(self, probe: sdk.Probe, folder: str, files: list[Block], values: Iterable[Block] = ()) -> None:
        self._probe, self.folder = probe, folder
        self.blocks = [block for file in files for block in file.blocks]
        self.variables: dict[str, Any] = {}
        self.without_value: list[Block] = []
        given = {name: file for file in values for name in file.attributes}
        for block in self.of_kind("variable"):
            holder, name = (given[block.name], block.name) if block.name in given else (block, "default")
            if name not in holder.attributes:
                self.without_value.append(block)
            elif not is_secret_name(block.name) and Evaluator({}).attribute(block, "sensitive") is not True:
                self.variables[block.name] = Evaluator({}).attribute(holder, name)
        local = {
            name: cache(partial(self._local, block, name))
            for block in self.of_kind("locals")
            for name in block.attributes
            if not is_secret_name(name)
        }
        names = {"var": self.variables, "local": local, "path": {"module": ".", "root": "."}}
        self.evaluator = Evaluator(names, {"file": self._file, "templatefile": self._template_file})

    def of_kind(self, kind: str) -> list[Block]:
        return [block for block in self.blocks if block.kind == kind]

    def _local(self, block: Block, name: str) -> object:
        return self.evaluator.attribute(block, name)

    def _file(self, written: str) -> Located:
        file = self._probe.by_path[join(self.folder, written) or ""]
        if file.name.startswith(".env") or file.name.endswith(".env"):
            raise LookupError
        return Located(file.text(), file.path, 1)

    def _template_file(self, written: str, values: dict[str, Any]) -> Located:
        def value(found: re.Match[str]) -> str:
            if (found[1] not in values and found[2] not in values) or is_secret_name(found[1] or found[2]):
                return found[0]
            given = values[found[1] or found[2]]
            given = Encoded(given) if found[2] else given
            return given.text if isinstance(given, Encoded) else to_text(given)

        text = self._file(written)
        return Located(re.sub(r"\$\{\s*(?:(\w+)|jsonencode\((\w+)\))\s*\}", value, text), text.path, 1)

    def instances(self, block: Block) -> Iterator[dict[str, Any]]:
        """A resource's arguments: once for each element of a known `for_each`, and not at all if `count` is 0."""
        elements = self.evaluator.attribute(block, "for_each")
        if isinstance(elements, dict):
            for key in sorted(elements)[:_MOST_INSTANCES]:
                yield self.evaluator.body(block, {"each": {"key": key, "value": elements[key]}})
        elif self.evaluator.attribute(block, "count") != 0:
            yield self.evaluator.body(block)


def read_modules(probe: sdk.Probe, files: list[sdk.SourceFile]) -> Iterator[Module]:
    """One for each folder of `files`, with the values files that Terraform loads by itself."""
    parsed: dict[str, list[Block]] = defaultdict(list)
    values: dict[str, list[Block]] = defaultdict(list)
    automatic = probe.matching("**/terraform.tfvars") + probe.matching("**/*.auto.tfvars")
    for found, chosen in ((parsed, files), (values, automatic)):
        for file in chosen:
            if found is parsed or file.folder in parsed:
                with probe.reading(file):
                    found[file.folder].append(read_hcl(file))
    return (Module(probe, folder, blocks, values[folder]) for folder, blocks in parsed.items() if blocks)
