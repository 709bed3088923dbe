"""Damages sample files, for tests that a reader answers with warnings and never with a crash."""

import random
import re

_ODD_VALUES = ["", "null", "[]", "{}", "7", "true", "[[1], {a: []}]", "{a: {b: 1}}", '"${"', "x"]


def damaged(files, seed):
    """Each file with a line dropped, or with a value of another shape in it."""
    generator, result = random.Random(seed), {}
    for path, text in files.items():
        lines = text.split("\n")
        index = generator.randrange(len(lines))
        values = list(re.finditer(r"(?<=[:=] )(?:[\w./-]+|\"[^\"]*\"|\[[^\[\]]*\]|\{[^{}]*\})", lines[index]))
        if values and generator.random() < 0.8:
            value = generator.choice(values)
            lines[index] = lines[index][: value.start()] + generator.choice(_ODD_VALUES) + lines[index][value.end() :]
        else:
            del lines[index]
        result[path] = "\n".join(lines)
    return result
