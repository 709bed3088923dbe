"""PHP."""

from codegenie.languages.records import Linking

LINKING = Linking(shared_namespaces=True, outer_namespaces=True, imports_are_exported=False, dynamic=True)
