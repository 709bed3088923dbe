"""The exceptions, conventions, policy, instructions and skills that bear on some paths and a task."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Literal

from codegenie.query.answer import Answer, a_few
from codegenie.query.basis import Basis
from codegenie.query.snapshot import Snapshot, with_folders
from codegenie.query.verb import Task, Tool, Verb
from codegenie.query.verbs.policy import with_policies
from codegenie.query.verbs.summary import today
from codegenie.sdk.paths import join, matches, name_of
from codegenie_schemas.slices.conventions import Convention, ConventionsFacts
from codegenie_schemas.slices.dockerfile import DockerfileFacts
from codegenie_schemas.slices.exceptions import ExceptionsFacts
from codegenie_schemas.slices.policy import Policy, PolicyFacts, Rule
from codegenie_schemas.slices.repo_config import RepoConfigFacts
from codegenie_schemas.slices.skills_index import SkillsFacts

_CONVENTIONS = {
    "dockerfile_pattern": "Every Dockerfile matches /{pattern}/",
    "dockerfile_pattern_inverted": "No Dockerfile matches /{pattern}/",
    "file_pattern": "Every {glob} matches /{pattern}/",
    "any_file_pattern": "Some {glob} matches /{pattern}/",
    "missing_file": "No {glob} exists",
}
_OUTCOMES = {"pass": "followed", "fail": "violated", "not_applicable": "not checked", "unknown": "not checked"}


@dataclass(frozen=True)
class Constraint:
    kind: Literal["exception", "convention", "policy", "reviewers", "instructions", "skill"]
    id: str
    statement: str
    source: str
    status: str | None = None
    """For an exception, `active` or `expired` today; for a rule, `followed`, `violated` or `not checked`."""
    violations: str | None = None


def _source(path: str, line: int | None) -> str:
    return f"{path}:{line}" if line else path


def is_for_task(task: str | None, tasks: list[str]) -> bool:
    def plain(name: str) -> str:
        return name.lower().replace("-", "_").replace(" ", "_")

    return not (task and tasks) or plain(task) in map(plain, tasks) or "*" in tasks


class _Question:
    def __init__(self, snapshot: Snapshot, names: Sequence[str], task: str | None) -> None:
        self._index, self._task = snapshot.index, task
        self._is_everything = not names
        self._files = {file for name in names for file in self._files_named(snapshot, name)}
        self._places = {place for file in self._files for place in with_folders(file)}
        facts = self._index.facts(DockerfileFacts)
        dockerfiles = {file.path for file in facts.dockerfiles} if facts else set()
        planned = (
            file for file in self._files if "dockerfile" in name_of(file).lower() and not snapshot.has_file(file)
        )
        self._has_dockerfile = self._is_everything or bool(dockerfiles & self._files) or any(planned)

    @staticmethod
    def _files_named(snapshot: Snapshot, name: str) -> list[str]:
        """A path need not exist: rules hold for a file that is yet to be written, too."""
        spellings = snapshot.spellings(name)
        if not spellings:
            raise snapshot.unknown_file(name)
        known = snapshot.find_file(name)
        return [known] if known else next(filter(None, map(snapshot.files_under, spellings)), spellings[:1])

    def is_about(self, path: str) -> bool:
        return self._is_everything or path in self._files

    def _touches(self, globs: Iterable[str]) -> bool:
        patterns = [glob.removeprefix("./").strip("/") or "." for glob in globs]
        if self._is_everything or not patterns:
            return True
        return any(matches(pattern, place) for pattern in patterns for place in self._places)

    def exceptions(self) -> Iterator[Constraint]:
        facts = self._index.facts(ExceptionsFacts)
        for exception in facts.exceptions if facts else ():
            if is_for_task(self._task, exception.tasks) and self._touches(exception.paths):
                bounds = [
                    f"until {exception.expires}",
                    *(f"for {', '.join(names)}" for names in (exception.tasks, exception.paths) if names),
                ]
                status = "active" if exception.is_active_on(today()) else "expired"
                statement = f"{exception.reason} ({', '.join(bounds)})"
                yield Constraint(
                    "exception", exception.id, statement, _source(exception.declared_in, exception.line), status
                )

    def _convention(self, rule: Convention) -> Constraint:
        own = rule if self._is_everything else rule.within(self._files)
        statement = _CONVENTIONS[rule.kind].format(pattern=rule.pattern, glob=rule.file_glob)
        return Constraint(
            "convention",
            rule.id,
            f"{rule.description} ({statement})" if rule.description else statement,
            _source(rule.declared_in, rule.line),
            _OUTCOMES[own.outcome],
            a_few([_source(violation.path, violation.line) for violation in own.violations]) or None,
        )

    def conventions(self) -> Iterator[Constraint]:
        facts = self._index.facts(ConventionsFacts)
        for rule in facts.conventions if facts else ():
            is_for_images = rule.kind.startswith("dockerfile")
            if self._touches([rule.file_glob] if rule.file_glob else []) and (
                self._has_dockerfile or not is_for_images
            ):
                yield self._convention(rule)

    def _image_rules(self, facts: PolicyFacts, policy: Policy) -> Iterator[Constraint]:
        statements: dict[Rule, str | None] = {
            "allowed_base_images": _one_of("The final stage's base image is", policy.allowed_base_images),
            "allowed_registries": _one_of("Every image's registry is", policy.allowed_registries),
            "required_labels": f"Images have the labels {', '.join(policy.required_labels)}"
            if policy.required_labels
            else None,
            "allow_root_user": None if policy.allow_root_user else "No image runs as root",
        }
        for rule, statement in statements.items():
            checks = [c for c in facts.checks if (c.policy, c.rule) == (policy.path, rule)]
            checks = [check for check in checks if self._is_everything or check.path in self._files]
            outcome = next((o for o in ("fail", "unknown", "pass") if any(c.outcome == o for c in checks)), "unknown")
            failed = a_few([_source(check.path, check.line) for check in checks if check.outcome == "fail"])
            if statement:
                yield Constraint("policy", rule, statement, policy.path, _OUTCOMES[outcome], failed or None)

    def policies(self) -> Iterator[Constraint]:
        if facts := self._index.facts(PolicyFacts):
            for policy in facts.policies:
                yield from self._image_rules(facts, policy) if self._has_dockerfile else ()
                for rule in (rule for rule in policy.required_reviewers if self._touches(rule.paths)):
                    statement = f"{', '.join(rule.reviewers)} review changes to {', '.join(rule.paths)}"
                    yield Constraint("reviewers", "required_reviewers", statement, policy.path)
                if labels := ", ".join(policy.pull_request_labels):
                    yield Constraint(
                        "policy", "pull_request_labels", f"Pull requests have the labels {labels}", policy.path
                    )
                for branch in policy.protected_branches:
                    needs = ", ".join([f"{branch.required_approvals} approvals", *branch.required_checks])
                    yield Constraint(
                        "policy", "protected_branches", f"A merge to {branch.branch} needs {needs}", policy.path
                    )

    def documents(self) -> Iterator[Constraint]:
        config, skills = self._index.facts(RepoConfigFacts), self._index.facts(SkillsFacts)
        for file in config.instruction_files if config else ():
            # A glob without a slash, as in Cursor's rules, matches at any depth.
            globs = [join(file.scope, glob if "/" in glob else f"**/{glob}") or glob for glob in file.globs]
            if self._is_everything or (file.scope in self._places and self._touches(globs)):
                yield Constraint("instructions", file.path, file.title or f"Instructions for {file.scope}", file.path)
        for skill in skills.skills if skills else ():
            if skill.applies and is_for_task(self._task, skill.applies_to.task_types):
                yield Constraint("skill", skill.name, skill.description, skill.path)


def _one_of(subject: str, allowed: list[str] | None) -> str | None:
    return None if allowed is None else f"{subject} one of: {', '.join(allowed) or 'none'}"


def constraints(snapshot: Snapshot, paths: Sequence[str] = (), *, task: Task = None) -> Answer[Constraint]:
    """The rules, exceptions, instructions and skills that bear on some paths and a task.

    No paths means the whole repository, and no task means any.
    """
    question = _Question(snapshot, paths, task)

    def is_rule_or_subject(path: str) -> bool:
        return path.startswith(("@home/", ".codegenie/")) or "skill" in path.lower() or question.is_about(path)

    basis = Basis(snapshot).uses("exceptions", "policy", "repo_config").index("conventions")
    basis.uses("conventions", "skills_index", where=is_rule_or_subject)
    found = [*question.exceptions(), *question.conventions(), *question.policies(), *question.documents()]
    return with_policies(snapshot, basis).answer(found)


VERB = Verb(constraints, "[PATH...]", [Tool("get_constraints", core=True)])
