"""Reads a SARIF 2.1.0 log. Messages and snippets of results may quote code, so they are never read."""

from collections.abc import Iterator
from itertools import groupby
from typing import NamedTuple

from codegenie import sdk
from codegenie.indexes.sarif_locations import Files, Locations
from codegenie.indexes.weaknesses import category_of, cwes_in
from codegenie_schemas.scan import Place, Severity
from codegenie_schemas.slices.security_index import Analysis, Flow

_SEVERITIES: dict[str | None, Severity] = {"error": "error", "note": "info", "none": "info"}
_EXTRACTED_FILE = "/successfully-extracted-files"  # The end of the id of CodeQL's notification.


class Log(NamedTuple):
    analyses: list[Analysis]
    flows: list[Flow]
    warnings: list[sdk.ParseWarning]


def _is_suppressed(result: sdk.Node) -> bool:
    """Section 3.35.3. One that is under review or was rejected leaves the result standing."""
    statuses = [suppression["status"].text for suppression in result["suppressions"].elements()]
    return bool(statuses) and all(status in (None, "accepted") for status in statuses)


class _Run:
    def __init__(self, run: sdk.Node, files: Files) -> None:
        self._run, self._locations = run, Locations(run, files)
        self._driver, extensions = run["tool"]["driver"], run["tool"]["extensions"].elements()
        rules = [rule for component in [*extensions, self._driver] for rule in component["rules"].elements()]
        self._rules_by_id = {rule["id"].text: rule for rule in rules}
        self.tool = self._driver["name"].text or "unknown"
        self.unplaced = self.suppressed = 0

    @property
    def lines_unknown(self) -> int:
        return self._locations.lines_unknown

    def _rule(self, result: sdk.Node) -> tuple[str, sdk.Node]:
        """By index, else by id, which may have more segments than its rule's (section 3.27.5 to 3.27.7)."""
        reference = result["rule"]
        name = result["ruleId"].text or reference["id"].text
        extension = reference["toolComponent"]["index"].integer
        component = self._driver if extension is None else self._run["tool"]["extensions"][extension]
        index = (reference["index"] or result["ruleIndex"]).integer
        candidates = [component["rules"][-1 if index is None else index]]
        candidates += [
            self._rules_by_id[key] for key in (name, (name or "").rpartition("/")[0]) if key in self._rules_by_id
        ]
        rule = next(filter(None, candidates), sdk.Node(None))
        return name or rule["id"].text or "unknown", rule

    def _level(self, result: sdk.Node, rule: sdk.Node) -> str | None:
        """Section 3.27.10. With one invocation, a result is that one's (section 3.48.6)."""
        if result["kind"].text not in (None, "fail"):
            return "none"
        invocations = self._run["invocations"]
        index = result["provenance"]["invocationIndex"].integer
        invocation = invocations[(0 if len(invocations.elements()) == 1 else -1) if index is None else index]
        overridden = (
            override["configuration"]["level"].text
            for override in invocation["ruleConfigurationOverrides"].elements()
            if rule and self._described(override["descriptor"], "rules").value is rule.value
        )
        return result["level"].text or next(overridden, None) or rule["defaultConfiguration"]["level"].text

    def _described(self, reference: sdk.Node, table: str) -> sdk.Node:
        """The rule or notification that a reference names (section 3.52)."""
        extension = reference["toolComponent"]["index"].integer
        entries = (self._driver if extension is None else self._run["tool"]["extensions"][extension])[table]
        if (index := reference["index"].integer) is not None:
            return entries[index]
        named = (entry for entry in entries.elements() if entry["id"].text == reference["id"].text)
        return next(named, sdk.Node(None))

    def _has_error_notification(self, invocation: sdk.Node) -> bool:
        """Either kind means that the run failed (sections 3.20.21 and 3.20.22)."""
        overrides = {
            id(self._described(override["descriptor"], "notifications").value): override["configuration"]["level"].text
            for override in invocation["notificationConfigurationOverrides"].elements()
        }
        for kind in ("toolExecutionNotifications", "toolConfigurationNotifications"):
            for notification in invocation[kind].elements():
                described = self._described(notification["descriptor"], "notifications")
                default = (described and overrides.get(id(described.value))) or described["defaultConfiguration"][
                    "level"
                ].text
                if (notification["level"].text or default) == "error":
                    return True
        return False

    def _ways(self, result: sdk.Node) -> Iterator[list[Place | None]]:
        """The locations of each code flow. One outside the repository is None."""
        for code_flow in result["codeFlows"].elements():
            steps = [step for thread in code_flow["threadFlows"].elements() for step in thread["locations"].elements()]
            shared = self._run["threadFlowLocations"]
            located = [step["location"] or shared[step["index"].integer or 0]["location"] for step in steps]
            if located:
                yield [self._locations.place(location) for location in located]

    def _flows(self, result: sdk.Node) -> Iterator[Flow]:
        ways = list(self._ways(result))
        sink = (
            self._locations.place(result["locations"][0]) if result["locations"][0] else ways[0][-1] if ways else None
        )
        if not sink:
            self.unplaced += 1
            return
        name, rule = self._rule(result)
        targets = [relation["target"]["id"].text or "" for relation in rule["relationships"].elements()]
        cwe = cwes_in([*rule["properties"]["tags"].texts(), *rule["properties"]["cwe"].texts(), *targets])
        level = self._level(result, rule)
        description = rule["fullDescription"]["text"].text or rule["shortDescription"]["text"].text or ""
        for source, *rest in ways or [[None]]:
            between = [place for place, _ in groupby(filter(None, rest)) if place not in (source, sink)]
            yield Flow(
                rule=name,
                severity=_SEVERITIES.get(level, "warning"),
                message=" ".join(description.split()),
                category=category_of(cwe),
                cwe=cwe,
                tool=self.tool,
                source=source,
                sink=sink,
                steps=between,
            )

    def flows(self) -> list[Flow]:
        current = [
            result
            for result in self._run["results"].elements()
            if result["kind"].text in (None, "fail", "open", "review") and result["baselineState"].text != "absent"
        ]
        self.suppressed = sum(map(_is_suppressed, current))
        return [flow for result in current if not _is_suppressed(result) for flow in self._flows(result)]

    def _files_scanned(self) -> int | None:
        """`artifacts` alone does not tell: many tools list there just the files that have results."""
        locations = [
            artifact["location"]
            for artifact in self._run["artifacts"].elements()
            if "analysisTarget" in artifact["roles"].texts()
        ]
        locations += [
            notification["locations"][0]["physicalLocation"]["artifactLocation"]
            for invocation in self._run["invocations"].elements()
            for notification in invocation["toolExecutionNotifications"].elements()
            if (notification["descriptor"]["id"].text or "").endswith(_EXTRACTED_FILE)
        ]
        return len(set(filter(None, map(self._locations.path, locations)))) if locations else None

    def _error(self, flows: list[Flow]) -> str | None:
        if any(
            invocation["executionSuccessful"].boolean is False for invocation in self._run["invocations"].elements()
        ):
            return "The log says that the analysis failed"
        if any(map(self._has_error_notification, self._run["invocations"].elements())):
            return "The log has a notification of an error, so the analysis is incomplete"
        if not self._run["results"].is_list:  # Only an empty list means that nothing was found (section 3.14.23).
            return "The log has no list of results"
        return "None of the log's results is in a file of this repository" if self.unplaced and not flows else None

    def analysis(self, log: str, flows: list[Flow]) -> Analysis:
        version = self._driver["semanticVersion"].text or self._driver["version"].text
        scanned, error = self._files_scanned(), self._error(flows)
        return Analysis(
            tool=self.tool,
            tool_version=version,
            log=log,
            files_scanned=scanned,
            suppressed=self.suppressed,
            error=error,
        )


def read_log(path: str, document: sdk.Node, files: Files) -> Log:
    if not (document["version"].text or "").startswith("2.1") or not document["runs"].elements():
        raise sdk.InputError("The file is not a SARIF 2.1 log with at least one run", code="schema_error")
    log = Log([], [], [])
    for run in (_Run(node, files) for node in document["runs"].elements()):
        flows = run.flows()
        log.flows.extend(flows)
        log.analyses.append(analysis := run.analysis(path, flows))
        if analysis.error:
            log.warnings.append(sdk.ParseWarning(None, analysis.error, "analysis_incomplete"))
        elif run.unplaced:
            message = f"Results that are in no file of this repository were left out: {run.unplaced}"
            log.warnings.append(sdk.ParseWarning(None, message, "unknown_file"))
        if run.lines_unknown:
            message = f"Locations that name no line are put at line 1: {run.lines_unknown}"
            log.warnings.append(sdk.ParseWarning(None, message, "unknown_line"))
    return log
