"""Mends `re` in Python before 3.11.5, such as Debian 12's. Each package whose patterns need it imports this first.

There a possessive group such as `(?:ab?c)*+` keeps the input of an attempt that failed, so a reader silently loses
imports. This is CPython's own first repair (gh-106052): the repeat is compiled as the atomic group that it stands for.
It lies here because this is the one package that every other has.
"""

import importlib
import sys
from collections.abc import Iterable
from typing import Any

_FIRST_SOUND_RELEASE = (3, 11, 5)


def _mend() -> None:
    compiler: Any = importlib.import_module("re._compiler")  # Private, but these releases will never change.
    compile_items = compiler._compile

    def compile_mended(code: list[int], items: Iterable[tuple[int, Any]], flags: int) -> None:
        mended = [
            (compiler.ATOMIC_GROUP, [(compiler.MAX_REPEAT, operands)])
            if operator is compiler.POSSESSIVE_REPEAT and not compiler._simple(operands[2])
            else (operator, operands)
            for operator, operands in items
        ]
        compile_items(code, mended, flags)

    compiler._compile = compile_mended


if sys.version_info[:3] < _FIRST_SOUND_RELEASE:
    _mend()
