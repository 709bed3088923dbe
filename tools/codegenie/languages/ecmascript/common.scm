; What JavaScript and TypeScript have in common. Where two patterns speak of one node, the earlier wins.

(identifier) @use
(shorthand_property_identifier) @use
(shorthand_property_identifier) @shorthand
(pair key: (property_identifier) @key)

[(import_statement) (export_statement)] @import
(export_specifier alias: (_) @ignore)

; Definitions
(variable_declarator
  name: (identifier) @name
  value: [(arrow_function) (function_expression) (generator_function)] @definition.function)
(variable_declarator name: (identifier) @name value: (class) @definition.class)
(function_declaration name: (_) @name) @definition.function
(generator_function_declaration name: (_) @name) @definition.function
(class_declaration name: (_) @name) @definition.class
(class_body (method_definition name: [(property_identifier) (private_property_identifier)] @name) @definition.method)
(variable_declarator
  value: (object
    [(method_definition name: (property_identifier) @name) @definition.method
     (pair key: (property_identifier) @name value: [(arrow_function) (function_expression)] @definition.method)]))
(object (method_definition name: (property_identifier) @key))

(assignment_expression
  left: (member_expression object: (this) @receiver property: (property_identifier) @name)
  right: (_) @value) @definition.field
(class) @definition.class
(export_statement value: [(arrow_function) (function_expression)] @definition.function)
(class name: (_) @ignore)
(function_expression name: (_) @local)

; Patterns
(object_pattern (shorthand_property_identifier_pattern) @member) @of
(object_pattern (object_assignment_pattern left: (shorthand_property_identifier_pattern) @member)) @of
(object_pattern (pair_pattern key: (property_identifier) @name value: (_) @member)) @of
(assignment_pattern left: (_) @same) @of
(shorthand_property_identifier_pattern) @definition.variable
(pair_pattern value: (identifier) @definition.variable)
(array_pattern (identifier) @definition.variable)
(rest_pattern (identifier) @definition.variable)
(for_in_statement left: (_) @element operator: "of" right: (_) @of)
(for_in_statement kind: _ left: (identifier) @local)
(catch_clause parameter: (identifier) @local)
(arrow_function parameter: (identifier) @parameter)
(assignment_expression left: (identifier) @assigned right: (_) @value)

; Scopes
[(statement_block) (for_statement) (for_in_statement) (catch_clause) (switch_body)] @scope
[(arrow_function) (function_expression) (generator_function) (method_definition)] @scope.function
[(function_expression) (function_declaration) (method_definition)] @rebinds
(return_statement (_) @return)

; Expressions
(call_expression function: (import) arguments: (arguments . (string . (string_fragment) @of .))) @module
; TypeScript's grammar reads `await f<T>()` as `(await f)<T>()`.
(call_expression function: (await_expression (_) @of) @call arguments: (_) @arguments)
(call_expression function: (await_expression) @of) @await
(call_expression function: (_) @of arguments: (_) @arguments) @call
(new_expression constructor: (_) @of) @new
(member_expression object: (_) @of property: (_) @name) @member
(subscript_expression object: (_) @of index: (string . (string_fragment) @name .)) @member
(subscript_expression object: (_) @of) @item
(parenthesized_expression) @same
(await_expression) @await
(ternary_expression consequence: (_) @of alternative: (_) @of) @union
(binary_expression operator: ["??" "||"]) @union
(this) @self
(super) @super
(call_expression function: (super) @construct)
(decorator) @decorator
(decorator [(identifier) (member_expression)] @of) @call
