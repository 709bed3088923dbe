"""What a verb is. The command line, the Python API, the MCP tools and the reference are all made from these."""

import inspect
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Annotated, Any, get_args

from codegenie.query.answer import DEFAULT_LIMIT, Answer
from codegenie.query.snapshot import Snapshot

# An option's annotation holds its help.
Depth = Annotated[int, "how many steps to follow; 0 means all"]
Since = Annotated[str | None, "also take the files that differ from where HEAD forked from this git revision"]
Task = Annotated[str | None, "the kind of task, such as distroless_migration"]
Limit = Annotated[int, "the most results; 0 means all"]
Offset = Annotated[int, "how many results to pass over"]


@dataclass(frozen=True)
class Tool:
    """A verb as an MCP tool."""

    name: str
    description: str | None = None  # The verb's summary by default.
    core: bool = False  # Whether `--tools core` keeps it.
    spans_repositories: bool = False  # Whether a server of several answers for all, when it is given no `repo_id`.
    fixed: Mapping[str, object] = field(default_factory=dict)
    renamed: Mapping[str, str] = field(default_factory=dict)  # From the verb's name for an argument to the tool's.


@dataclass(frozen=True)
class Verb:
    """`function` takes a snapshot, perhaps a subject, and options by keyword. Its docstring's first line sums it up.

    Every verb takes `limit` and `offset`. They cut the function's answer, unless it names them itself.
    """

    function: Callable[..., Answer[Any]]
    usage: str = ""  # Of the subject: `[X]` is optional, and `X...` is several.
    tools: Sequence[Tool] = ()
    limit: int = DEFAULT_LIMIT
    drawings: Mapping[str, Callable[[Any], str]] = field(default_factory=dict)  # Further formats, by their flag.

    @property
    def name(self) -> str:
        return self.function.__name__.replace("_", "-")

    @property
    def summary(self) -> str:
        return (self.function.__doc__ or "").partition("\n")[0]

    @cached_property
    def _signature(self) -> inspect.Signature:
        return inspect.signature(self.function)

    @cached_property
    def subject(self) -> inspect.Parameter | None:
        given = list(self._signature.parameters.values())[1:2]
        return next((parameter for parameter in given if parameter.kind != parameter.KEYWORD_ONLY), None)

    @property
    def takes_several(self) -> bool:
        return self.subject is not None and self.subject.annotation == Sequence[str]

    @cached_property
    def options(self) -> dict[str, inspect.Parameter]:
        keyword = inspect.Parameter.KEYWORD_ONLY
        own = {name: parameter for name, parameter in self._signature.parameters.items() if parameter.kind == keyword}
        limit = inspect.Parameter("limit", keyword, default=self.limit, annotation=Limit)
        offset = inspect.Parameter("offset", keyword, default=0, annotation=Offset)
        return own | {"limit": limit, "offset": own.get("offset", offset)}

    @property
    def answer_type(self) -> Any:
        return self._signature.return_annotation

    @property
    def result_type(self) -> Any:
        return (get_args(self.answer_type) or get_args(self.answer_type.__orig_bases__[0]))[0]

    def ask(self, snapshot: Snapshot, *subject: object, **options: Any) -> Answer[Any]:
        if self.subject and self.subject.name in options:
            subject = (*subject, options.pop(self.subject.name))
        if self.takes_several and subject and isinstance(subject[0], str):
            subject = ([subject[0]], *subject[1:])
        page = {"offset": options.pop("offset", 0), "limit": options.pop("limit", self.limit)}
        own = {name: page.pop(name) for name in list(page) if name in self._signature.parameters}
        answer = self.function(snapshot, *subject, **options, **own)
        return answer.page(page.get("offset", 0), page.get("limit", 0))
