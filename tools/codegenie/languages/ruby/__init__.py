"""Ruby."""

from codegenie.languages.records import Linking

LINKING = Linking(shared_namespaces=True, outer_namespaces=True, loose_names=True, dynamic=True, new_method="new")
