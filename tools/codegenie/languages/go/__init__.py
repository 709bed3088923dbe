"""Go."""

from codegenie.languages.records import Linking

LINKING = Linking(imports_survive_errors=True, shared_namespaces=True, modules_by_name=True, structural=True)
