"""Go."""

from codegenie.languages.records import Linking

LINKING = Linking(shared_namespaces=True, modules_by_name=True, structural=True)
