"""Rust."""

from codegenie.languages.records import Linking

LINKING = Linking(modules_by_name=True, open_interfaces=True)
