"""Finds the tests of RSpec and Minitest."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from codegenie import sdk
from codegenie.languages.repository import Found, Repository, relative
from codegenie.sdk.paths import ROOT, folder_of, join, matches, nearest
from codegenie_schemas.slices.test_inventory import Invocation

_OPTION = re.compile(r"""(?<!\S)(--[a-z-]+|-[Pr])[ =]+(?:"([^"]*)"|'([^']*)'|([^\s-]\S*))""")
_MINITEST = re.compile(r"test/(?:.*/)?(?:test_(?!helper\.rb)[^/]+|[^/]+_test)\.rb")


class _RSpec(NamedTuple):
    folder: str = "spec"
    patterns: str = "**/*_spec.rb"
    excluded: str = ""
    required: tuple[str, ...] = ()
    configs: tuple[str, ...] = ()

    def _any(self, patterns: str, path: str) -> bool:
        globs = [glob.strip().removeprefix("./") for glob in re.split(r",(?![^{]*\})", patterns) if glob.strip()]
        # A pattern starts at the default path, unless it names that path itself.
        return any(
            matches(glob if glob.startswith(self.folder) else f"{self.folder}/{glob}".removeprefix("./"), path)
            for glob in globs
        )

    def selects(self, path: str) -> bool:
        return self._any(self.patterns, path) and not self._any(self.excluded, path)


def _read_options(file: sdk.SourceFile) -> _RSpec:
    text = re.sub(r"(?m)^\s*#.*", "", file.text())
    pairs = [(name, "".join(values)) for name, *values in _OPTION.findall(text)]
    options, defaults = dict(pairs), _RSpec()
    return _RSpec(
        folder=join(ROOT, options.get("--default-path", defaults.folder)) or defaults.folder,
        patterns=options.get("--pattern") or options.get("-P") or defaults.patterns,
        excluded=options.get("--exclude-pattern", ""),
        required=tuple(value for name, value in pairs if name in ("--require", "-r")),
        configs=(file.path,),
    )


def find(repository: Repository) -> Iterator[Found]:
    paths = repository.with_extension("rb")
    projects = {folder_of(path): _RSpec() for path in repository.with_extension("gemspec")}
    projects |= {manifest.folder: _RSpec() for manifest in repository.manifests("gem")}
    for file in repository.inputs(r"\.rspec"):
        with repository.probe.reading(file):
            projects[file.folder] = _read_options(file)
    for path in paths:
        project = nearest(path, projects) or ROOT
        rspec, inner = projects.get(project, _RSpec()), relative(path, project) or path
        launcher = "bundle exec " if repository.build_of(path, ("bundler",)) else ""
        if rspec.selects(inner):
            required = (join(project, f"{rspec.folder}/{name.removesuffix('.rb')}.rb") for name in rspec.required)
            setup_files = [file for file in required if file and file in repository.files]
            found = Found(path, "rspec", project, f"{launcher}rspec", rspec.configs, setup_files)
            yield found._replace(invocation=Invocation(command=f"{launcher}rspec"), argument=inner)
        elif _MINITEST.fullmatch(inner):
            commands = {"bin/rails": "bin/rails test", "Rakefile": f"{launcher}rake test"}
            command = next(
                (command for file, command in commands.items() if join(project, file) in repository.files), None
            )
            yield Found(path, "minitest", project, command)
