"""The module extension that lists the files of the repository to be described."""

load("//rules/private:sources_repo.bzl", "sources_repo")
load("//rules/private:tools_repo.bzl", "tools_repo")

def _codegenie_impl(mctx):
    folders = {}
    listing = None
    supplied_tools = {}
    installed_tools = False
    for module in mctx.modules:
        # What is described, and what is read outside it, is for the root module alone to say.
        if not module.is_root:
            continue
        for tag in module.tags.user_files:
            folders["home"] = tag.path or mctx.getenv("CODEGENIE_HOME") or mctx.getenv("HOME", "") + "/.codegenie"
        for tag in module.tags.folder:
            folders[tag.name] = tag.path
        for tag in module.tags.listing:
            listing = tag
        supplied_tools = {str(tag.target): tag.name for tag in module.tags.tool}
        installed_tools = bool(module.tags.installed_tools)
    sources_repo(
        name = "codegenie_sources",
        folders = folders,
        listing = listing.files if listing else None,
        history = listing.history if listing else None,
    )
    tools_repo(name = "codegenie_tools", installed = installed_tools, supplied = supplied_tools)
    return mctx.extension_metadata(reproducible = True)

codegenie = module_extension(
    implementation = _codegenie_impl,
    doc = """Lists the root module's files as `@codegenie_sources`.

```starlark
codegenie = use_extension("@rules_codegenie//rules:extensions.bzl", "codegenie")
use_repo(codegenie, "codegenie_sources")
```
""",
    tag_classes = {
        "folder": tag_class(
            doc = "Lists one more folder, whose files probes declare as `@NAME/PATTERN`.",
            attrs = {
                "name": attr.string(mandatory = True, doc = "The group's name, such as `policy` or `docs`."),
                "path": attr.string(mandatory = True, doc = "Absolute, or relative to the root module."),
            },
        ),
        "installed_tools": tag_class(doc = "Offers the full profile the tools that `codegenie tools list` shows on this machine."),
        "listing": tag_class(
            doc = "Takes a listing that was made already. `codegenie gather` describes other folders this way.",
            attrs = {
                "files": attr.label(mandatory = True, doc = "The listed files, as JSON."),
                "history": attr.label(mandatory = True, doc = "What git knows, as JSON."),
            },
        ),
        "tool": tag_class(
            doc = "Offers the full profile a tool that Bazel builds or fetches. It wins over an installed one.",
            attrs = {
                "name": attr.string(mandatory = True, doc = "The name in a probe's `tools`, such as `ripgrep`."),
                "target": attr.label(mandatory = True, doc = "A public executable, or for a database one file."),
            },
        ),
        "user_files": tag_class(
            doc = "Also reads the user's own skills and conventions.",
            attrs = {"path": attr.string(doc = "Their folder. Defaults to `$CODEGENIE_HOME`, else `~/.codegenie`.")},
        ),
    },
)
