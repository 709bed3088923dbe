"""Reads an import graph in the shapes that tests compare."""


class Imports:
    def __init__(self, context):
        self.context, self.raw = context, context.raw("import_graph")

    def of(self, path):
        """The files that `path` imports."""
        return {edge["to"] for edge in self.raw["edges"] if edge["from"] == path}

    def kinds(self, path):
        return {edge["to"]: edge["kind"] for edge in self.raw["edges"] if edge["from"] == path}

    def lines(self, path):
        return {edge["to"]: edge["line"] for edge in self.raw["edges"] if edge["from"] == path}

    def packages(self, path, standard=False):
        return {it["package"] for it in self.raw["external"] if it["from"] == path and it["standard"] == standard}

    def unresolved(self, path, field="reason"):
        return {it["specifier"]: it[field] for it in self.raw["unresolved"] if it["from"] == path}


def imports_of(gather, files):
    return Imports(gather(files, "import_graph"))


def empty(*paths):
    return dict.fromkeys(paths, "")
