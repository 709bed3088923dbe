"""Runs probes and the aggregate in this process, wired as `rules/private/plan.bzl` wires them.

That takes milliseconds, so each format can have many tests. The golden tests run under the real Bazel.
"""

import json
import runpy
import sys
from unittest import mock

from codegenie.aggregate.folder import write_context_folder
from codegenie.sources.history import history_json
from codegenie.sources.listing import list_files
from tests.support.context import Context
from tests.support.declarations import CHECKOUT, declaration, default_probes, select
from tests.support.prebuilt import prebuilt_spec
from tests.support.real_tools import write_keys


def _deps(declared):
    return [declaration(f"//{declared.package}{label}" if label[0] == ":" else label) for label in declared.deps]


class _Gather:
    def __init__(self, listing, scratch, profile, tools):
        self.scratch, self.profile, self.tools = scratch, profile, write_keys(scratch, tools)
        self.entries = [
            (
                entry.path,
                "given" if entry.kind == "file" else entry.kind,
                entry.target or str(listing.root / entry.path),
                group,
            )
            for group, entries in {"": listing.entries, **listing.groups}.items()
            for entry in entries
        ]
        self.readable = [entry for entry in self.entries if entry[1] in ("given", "link")]
        self.planned, self.extracted, self.digests = {}, {}, []

    def _choose(self, wanted):
        return next((name for name in wanted.split("|") if name in self.tools), None)

    def _missing(self, declared):
        return [wanted for wanted in declared.tools if not self._choose(wanted)]

    def _run(self, declared, outputs, **spec):
        outputs = {name: str(self.scratch / f"{declared.name}.{name}.json") for name in outputs}
        self.digests.append(str(self.scratch / f"{declared.name}.digests"))
        files = select(declared.declared_inputs, self.entries)
        spec |= {"name": declared.name, "files": files, "outputs": outputs, "digests": self.digests[-1]}
        chosen = filter(None, map(self._choose, declared.tools + declared.optional_tools))
        spec["tools"] = {name: self.tools[name] for name in chosen if self.profile == "full"}
        spec["profile"] = self.profile
        spec_file = self.scratch / f"{declared.name}.spec"
        spec_file.write_text(json.dumps({**spec, "timeout_seconds": declared.timeout_seconds}))
        main = (
            declaration(f"//{declared.package}{declared.binary}")
            if declared.binary[0] == ":"
            else declaration(declared.binary)
        )
        with mock.patch.object(sys, "argv", ["main.py", str(spec_file)]):
            runpy.run_path(str(CHECKOUT / main.package / getattr(main, "main", "main.py")), run_name="__main__")
        return outputs

    def _extract(self, declared):
        if declared.name not in self.extracted:
            has_files = select(declared.declared_inputs, self.entries)
            shared = select(declared.shared_inputs, self.entries)
            runs = has_files and (shared or not (declared.shared_inputs and declared.needs_shared_inputs))
            runs = runs and not self._missing(declared)
            self.extracted[declared.name] = self._run(declared, declared.streams, shared=shared) if runs else {}
        return self.extracted[declared.name]

    def _describe(self, declared):
        deps = _deps(declared)
        upstream = {dep.name: self.plan(dep) for dep in deps if dep.kind == "probe"}
        if (declared.profile == "full" or declared.tools) and self.profile != "full":
            return {"status": "skipped", "reason": "not_in_profile"}
        requires = declared.requires + declared.full_requires * (self.profile == "full")
        if requires and not select(requires, self.entries):
            return {"status": "skipped", "reason": declared.skip_reason}
        extractors = [dep for dep in deps if dep.kind == "extractor"]
        usable = [dep for dep in extractors if self.profile == "full" or not (dep.tools or dep.optional_tools)]
        lacked = [
            wanted
            for extractor in usable
            for wanted in self._missing(extractor)
            if select(extractor.declared_inputs, self.entries)
        ]
        streams = {
            stream: [outputs[stream] for outputs in map(self._extract, usable) if stream in outputs]
            for stream in declared.streams or [stream for extractor in extractors for stream in extractor.streams]
        }
        names = [entry[0] for entry in select(declared.declared_names, self.readable)]
        reads = [select(declared.declared_inputs, self.entries), *streams.values(), requires]
        if any(reads) or (names and declared.runs_on_names_alone) or any("result" in dep for dep in upstream.values()):
            lacked = [wanted for wanted in lacked if wanted not in declared.optional_tools]
        elif not lacked:
            inherited = any(dep["reason"] == "tool_missing" for dep in upstream.values())
            return {"status": "skipped", "reason": "tool_missing" if inherited else declared.skip_reason}
        if missing := self._missing(declared) + lacked:
            return {"status": "skipped", "reason": "tool_missing", "message": f"It needs {', '.join(missing)}"}
        data = [str(CHECKOUT / declared.package / name) for name in declared.data]
        parts = {
            stream: [outputs[stream] for outputs in map(self._extract, usable) if stream in outputs]
            for stream in declared.parts
        }
        spec = {"deps": upstream, "streams": streams, "names": names, "name_files": [], "data": data}
        return self._run(declared, ["result", "raw"], **spec) | {"parts": parts}

    def _reads(self, declared):
        contents = [declared.declared_inputs]
        for dep in _deps(declared):
            if dep.kind == "extractor" and (self.profile == "full" or not (dep.tools or dep.optional_tools)):
                is_idle = dep.shared_inputs and dep.needs_shared_inputs and not select(dep.shared_inputs, self.entries)
                contents += [[] if is_idle else dep.declared_inputs, dep.shared_inputs]
        home = [entry[0] for entry in select(declared.declared_inputs, self.entries) if entry[3] == "home"]
        return {"contents": list(filter(None, contents)), "home": home, "names": declared.declared_names}

    def plan(self, declared):
        if declared.name not in self.planned:
            identity = {
                "name": declared.name,
                "slice": declared.slice or declared.name,
                "slice_keys": declared.slice_keys,
                "reads": self._reads(declared),
            }
            self.planned[declared.name] = self._describe(declared) | identity
        return self.planned[declared.name]


def gather_in_process(root, scratch, probes=(), folders=None, profile="fast", tools=None):
    """Runs the named probes and those that they read, or else all built-in ones."""
    scratch.mkdir(parents=True)
    listing = list_files(root, (folders or {}).items())
    gather = _Gather(listing, scratch, profile, tools or {})
    for name in probes or default_probes():
        gather.plan(default_probes()[name])
    (scratch / "history.json").write_bytes(history_json(listing))
    (scratch / "names.json").write_text(json.dumps([entry.path for entry in listing.entries if entry.is_readable]))
    write_context_folder(
        {
            "digests": gather.digests,
            "folder": str(scratch / "context"),
            "history": str(scratch / "history.json"),
            "name_files": [str(scratch / "names.json")],
            "prebuilt": prebuilt_spec(gather.entries, scratch),
            "probes": [
                gather.planned[name] for name in dict.fromkeys([*(probes or default_probes()), *gather.planned])
            ],
            "profile": profile,
        }
    )
    return Context(scratch / "context", root)
