"""Maps a file that a build would write back to the source that it is made from."""

import re
from itertools import chain

from codegenie.ecosystems.npm.packages import Manifest
from codegenie.languages.ecmascript.files import Lookup, Tree
from codegenie.languages.ecmascript.tsconfig import Projects
from codegenie.sdk.folders import prefix_of
from codegenie.sdk.paths import ROOT, join, name_of

_DECLARATION = re.compile(r"\.d\.([cm]?)ts$")
_EMITTED_ENDING = re.compile(r"(?:[.-](?:esm?|cjs|umd|modern|module|min))*(?:\.d)?\.[cm]?[jt]sx?$")
_OUTPUT_FOLDER = re.compile(
    r"(?:\.?(?:dist|build|lib|out|output)(?:[-_.]\w+)?|esm?\d*|cjs|mjs|umd|commonjs|module|modern|legacy|types|typings|dts)/"
)
_FORMAT_FOLDER = re.compile(r"(?<=/)(?:esm|cjs|umd)/")
_SOURCE_FOLDERS = ("src/", "source/", "lib/", "")
_SOURCES = Lookup()


class BuildOutput:
    def __init__(self, tree: Tree, projects: Projects) -> None:
        self._tree, self._projects = tree, projects

    def _source(self, path: str) -> str | None:
        return self._tree.existing(path, _SOURCES)

    def by_compiler(self, path: str, package: Manifest | None) -> str | None:
        """What a tsconfig of the package says, through `outDir` or `declarationDir`."""
        emitted = _DECLARATION.sub(r".\1js", path)
        for project in self._projects.in_folder(package.folder if package else ROOT):
            for output in project.places("outDir") + project.places("declarationDir"):
                if f"{emitted}/".startswith(f"{output}/"):
                    mirrored = (join(folder, "." + emitted[len(output) :]) for folder in project.source_folders())
                    if found := next(filter(None, map(self._source, filter(None, mirrored))), None):
                        return found
        return None

    def by_convention(self, path: str, package: Manifest) -> str | None:
        """A bundler's settings are code, but `dist/esm/a/b.js` comes from `src/a/b.ts`."""
        root = prefix_of(package.folder)
        rest = _EMITTED_ENDING.sub("", path.removeprefix(root)) + "/"
        stems = []
        while output := _OUTPUT_FOLDER.match(rest):
            rest = rest[output.end() :]
            stems.append(rest.rstrip("/") or "index")
        if stems and (unformatted := _FORMAT_FOLDER.sub("", stems[-1])) != stems[-1]:
            stems.append(unformatted)
        if stems and stems[-1].partition(".")[0] in (name_of(package.name or ""), name_of(package.folder)):
            stems.append("index")  # A bundle that is named after its package.
        candidates = (root + folder + stem for folder in _SOURCE_FOLDERS for stem in stems)
        return next(filter(None, map(self._source, candidates)), None)

    def beside_manifest(self, path: str, package: Manifest) -> str | None:
        """A package that is published from its output folder has the layout of src/ at its root."""
        root = prefix_of(package.folder)
        return self._source(f"{root}src/{_EMITTED_ENDING.sub('', path.removeprefix(root))}")

    def source_of(self, paths: list[str], stated: list[str], package: Manifest, lookup: Lookup) -> str | None:
        """The source of the first path, by the best evidence: a tsconfig, the file itself, a stated source, a name."""
        candidates = chain(
            (self.by_compiler(path, package) or self._tree.existing(path, lookup) for path in paths),
            (self._tree.existing(path, lookup) for path in stated),
            (self.by_convention(path, package) for path in paths),
            (self.beside_manifest(path, package) for path in paths),
        )
        return next(filter(None, candidates), None)

    def is_unbuilt(self, path: str, package: Manifest) -> bool:
        """Whether it lies in an output folder that does not exist yet."""
        root = prefix_of(package.folder)
        output = _OUTPUT_FOLDER.match(path.removeprefix(root) + "/")
        return output is not None and root + output[0].rstrip("/") not in self._tree.folders
