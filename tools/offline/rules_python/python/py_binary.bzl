"""`py_binary`, under the load path that rules_python gives it."""

load("//python/private:rules.bzl", _py_binary = "py_binary")

py_binary = _py_binary
