"""Prints the imports that grimp finds within a package, as a JSON list of [from, to].

Usage: python grimp_edges.py FOLDER PACKAGE
"""

import json
import sys
from pathlib import Path

import grimp


def main(folder, package):
    def file_of(module):
        path = module.replace(".", "/")
        return f"{path}/__init__.py" if Path(folder, path, "__init__.py").exists() else f"{path}.py"

    sys.path.insert(0, folder)
    graph = grimp.build_graph(package, cache_dir=None)
    pairs = [(module, other) for module in graph.modules for other in graph.find_modules_directly_imported_by(module)]
    print(json.dumps([[file_of(module), file_of(other)] for module, other in pairs if module != other]))


if __name__ == "__main__":
    main(*sys.argv[1:])
