; Where two patterns speak of one node, the earlier wins.

(identifier) @use
(call_expression . (identifier) @use.call)
[(package_header) (import)] @import
(user_type) @path
(value_argument . (identifier) @key "=")
; The grammar is older than the language, and where it is lost it passes over whole lines.
(ERROR) @words
(string_literal) @interpolated
(multiline_string_literal) @interpolated

(class_declaration "interface" name: (_) @name) @definition.interface
(class_declaration name: (_) @name (enum_class_body)) @definition.enum
[(class_declaration name: (_) @name) (object_declaration name: (_) @name)] @definition.class
[(companion_object) (object_literal)] @definition.class
(type_alias type: (identifier) @name (user_type)? @value) @definition.type
(enum_entry . (modifiers)? . (identifier) @name) @definition.constant
(function_declaration name: (_) @name (function_value_parameters) . [(user_type) (nullable_type)] @type) @definition.function
(function_declaration name: (_) @name) @definition.function
(class_parameter ["val" "var"] (identifier) @name . (_) @type) @definition.field
(property_declaration (variable_declaration (identifier) @name . (_) @type)) @definition.variable
(property_declaration (variable_declaration (identifier) @name) . (expression) @value) @definition.variable
(property_declaration (variable_declaration (identifier) @name)) @definition.variable
(delegation_specifier (constructor_invocation (user_type) @extends))
(delegation_specifier (user_type) @implements)
(explicit_delegation (user_type) @implements)

(class_parameter (identifier) @name . (type) @type) @parameter
(parameter . (identifier) @name . (_) @type) @parameter
(lambda_parameters (variable_declaration (identifier) @name (_)? @type) @parameter)
(for_statement (variable_declaration (identifier) @element) . (_) @of)
(variable_declaration (identifier) @name (_)? @type) @local
(catch_block (identifier) @local . (_) @type)
(type_parameter (identifier) @name (user_type)? @value) @parameter.type

[(block) (for_statement) (catch_block) (when_expression)] @scope
[(lambda_literal) (anonymous_function) (secondary_constructor) (getter) (setter) (anonymous_initializer)] @scope.function
(function_body (expression) @return)

(navigation_expression . (_) @of (identifier) @name .) @member
(call_expression . (call_expression) @of . (annotated_lambda)) @same
(call_expression . (_) @of) @call
; The grammar reads `f<T>(x)` as two comparisons.
(binary_expression left: (binary_expression left: (_) @of operator: "<") operator: ">" right: (parenthesized_expression)) @call
(constructor_invocation . (user_type) @of) @new
(infix_expression . (_) @of . (identifier) @member)
(infix_expression . (_) . (identifier) @of) @call
(as_expression right: (_) @of) @typed
(index_expression . (_) @of) @item
(unary_expression argument: (_) @of operator: "!!") @same
[(nullable_type) (type_projection) (parenthesized_expression)] @same
((this_expression) @self (#eq? @self "this"))
(super_expression) @super
(annotation) @decorator
(annotation (user_type) @of) @call
(constructor_delegation_call ["this" "super"] @construct)
(callable_reference [(identifier) (user_type)] @handed .)
(callable_reference (user_type) @of (identifier) @name) @member
((navigation_expression . (_) @handed (identifier) @_class .) (#eq? @_class "class"))
