"""The `repo_context_test` rule."""

load(":actions.bzl", "run_step")
load(":program.bzl", "WORKER_ATTRS", "program_attr")
load(":providers.bzl", "ContextInfo")

_CHECKS = ["partial_gather", "stale_index", "violated_convention", "violated_policy"]

_SCRIPT = """#!/bin/sh
cat '{verdict}' && [ ! -s '{verdict}' ]
"""

def _repo_context_test_impl(ctx):
    if not ctx.attr.fail_on or [name for name in ctx.attr.fail_on if name not in _CHECKS]:
        fail("The `fail_on` of %s must be some of %s" % (ctx.label, _CHECKS))
    context = ctx.attr.context[ContextInfo].folder
    verdict = ctx.actions.declare_file(ctx.label.name + ".verdict")
    run_step(
        ctx,
        program = ctx.attr._targets,
        spec = {"context": context.path, "fail_on": ctx.attr.fail_on, "step": "gate", "verdict": verdict.path},
        spec_path = ctx.label.name + ".spec",
        inputs = [context],
        outputs = [verdict],
        mnemonic = "CodegenieGate",
        message = "Judging %{label}",
    )
    script = ctx.actions.declare_file(ctx.label.name + ".sh")
    ctx.actions.write(script, _SCRIPT.format(verdict = verdict.short_path.replace("'", "'\\''")), is_executable = True)
    return [DefaultInfo(executable = script, runfiles = ctx.runfiles([verdict]))]

repo_context_test = rule(
    implementation = _repo_context_test_impl,
    doc = """A test that fails on what a context only reports, and says how to fix it.

```starlark
repo_context_test(name = "repo_context_test", context = ":repo_context")
```

An exception that is active at the commit's time, names no task, and has the id of a convention or a policy rule
waives that rule for its paths. A rule that could not be read or supplied fails the test too.
""",
    attrs = WORKER_ATTRS | {
        "context": attr.label(
            doc = "A `repo_context` or a `target_context`.",
            default = "@@//:repo_context",  # buildifier: disable=canonical-repository
            providers = [ContextInfo],
        ),
        "fail_on": attr.string_list(doc = "Some of `%s`. Defaults to all." % "`, `".join(_CHECKS), default = _CHECKS),
        "_targets": program_attr(default = "//tools/codegenie/targets"),
    },
    test = True,
)
