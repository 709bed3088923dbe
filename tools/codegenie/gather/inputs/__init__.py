"""Options of `codegenie gather` that add inputs. Each module has `add_arguments(parser)` and `extend(request, options)`."""

import importlib
import pkgutil
from types import ModuleType


def input_modules() -> list[ModuleType]:
    return [importlib.import_module(f"{__name__}.{module.name}") for module in pkgutil.iter_modules(__path__)]
