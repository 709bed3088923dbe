"""When a job runs, for the providers whose conditions are not worked out. A doubt keeps the job."""

from codegenie_schemas.conditions import ALWAYS, Condition, Event, Starts, all_of, any_of, changed, known, unknown
from codegenie_schemas.slices import ci

_TRIGGERS: dict[Event, set[str]] = {
    "pull_request": {"pull_request", "pull_request_target", "merge_request_event"},
    "push": {"push"},
    "tag": {"tag"},
}
# There a push to a pull request's branch, or of a tag, is a push like any other.
_ANY_PUSH = ("circleci", "gitlab")


def _filters(filters: list[ci.PathFilter], triggers: set[str]) -> Condition:
    found = [changed("glob", paths.include, paths.exclude) for paths in filters if paths.trigger in (None, *triggers)]
    return any_of(*found) if found else ALWAYS


def starts_of(pipeline: ci.Pipeline, job: ci.Job) -> Starts:
    def for_event(event: Event) -> Condition:
        triggers = _TRIGGERS[event] | ({"push"} if pipeline.provider in _ANY_PUSH else set())
        # Jenkins's triggers come on top of those that its server has.
        if pipeline.triggers and pipeline.provider != "jenkins":
            started = known(not triggers.isdisjoint(pipeline.triggers))
        else:
            started = unknown("its file does not say what starts it")
        own = unknown(f"its condition `{job.condition}` is not worked out") if job.condition else ALWAYS
        return all_of(started, own, _filters(pipeline.path_filters, triggers), _filters(job.path_filters, triggers))

    return job.starts or Starts(for_event("pull_request"), for_event("push"), for_event("tag"))
