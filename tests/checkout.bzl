"""Gives a test this project's own files, across packages, as the listing found them."""

load("//rules/private:patterns.bzl", "compile_patterns", "match")  # buildifier: disable=bzl-visibility
load("//rules/private:providers.bzl", "SourcesInfo")  # buildifier: disable=bzl-visibility

def _checkout_impl(ctx):
    entries = match(compile_patterns(ctx.attr.patterns), ctx.attr._sources[SourcesInfo].shards)
    links = {"checkout/" + entry.path: entry.file for entry in entries if entry.file}
    return [DefaultInfo(runfiles = ctx.runfiles(symlinks = links))]

checkout = rule(
    implementation = _checkout_impl,
    attrs = {"patterns": attr.string_list(), "_sources": attr.label(default = "@codegenie_sources")},
)
