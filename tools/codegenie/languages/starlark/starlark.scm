; Starlark's syntax is a part of Python's, so it is read with that grammar, after python/common.scm.

((module (expression_statement (call function: (identifier) @_load) @import)) (#eq? @_load "load"))

(call function: (_) @of arguments: (_) @arguments) @call
(subscript value: (_) @of) @item
