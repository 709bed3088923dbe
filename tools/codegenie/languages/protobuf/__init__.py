"""Protocol Buffers."""

from codegenie.languages.records import Linking

LINKING = Linking(shared_namespaces=True, outer_namespaces=True)
