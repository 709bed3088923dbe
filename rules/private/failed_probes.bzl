"""The flag that turns a probe whose action fails into a reported failure."""

load(":providers.bzl", "FailedProbesInfo")

def _failed_probes_flag_impl(ctx):
    pairs = [item.partition(":") for item in ctx.build_setting_value]
    return [FailedProbesInfo(reasons = {name: reason or "action_failed" for name, _, reason in pairs})]

failed_probes_flag = rule(implementation = _failed_probes_flag_impl, build_setting = config.string_list(flag = True))
