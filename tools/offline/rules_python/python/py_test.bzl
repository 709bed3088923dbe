"""`py_test`, under the load path that rules_python gives it."""

load("//python/private:rules.bzl", _py_test = "py_test")

py_test = _py_test
