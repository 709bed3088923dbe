"""`py_library`, under the load path that rules_python gives it."""

load("//python/private:rules.bzl", _py_library = "py_library")

py_library = _py_library
