; C is read with the grammar of C++. Where two patterns speak of one node, the earlier wins.

(identifier) @use
(type_identifier) @use
(namespace_identifier) @use.type
[(using_declaration) (namespace_alias_definition)] @import
[(qualified_identifier) (nested_namespace_specifier)] @path
(preproc_arg) @words
(preproc_params (identifier) @local)
(destructor_name (identifier) @ignore)
(field_designator (field_identifier) @member)
(field_initializer . (field_identifier) @use.call)
(offsetof_expression member: (_) @member)

(namespace_definition name: (_) @name) @definition.namespace
(class_specifier name: (_) @name body: (_)) @definition.class
[(struct_specifier name: (_) @name body: (_)) (union_specifier name: (_) @name body: (_))] @definition.struct
(enum_specifier name: (_) @name body: (_)) @definition.enum
(enumerator name: (_) @name) @definition.constant
(type_definition
  type: [(struct_specifier !name body: (_)) (union_specifier !name body: (_))] declarator: (type_identifier) @name) @definition.struct
(type_definition type: (_) @value declarator: (_) @name) @definition.type
(alias_declaration name: (_) @name type: (_) @value) @definition.type
[(preproc_def name: (_) @name) (preproc_function_def name: (_) @name)] @definition.macro
(function_definition type: (_)? @type declarator: (_) @name) @definition.function
(declaration type: (placeholder_type_specifier) declarator: (init_declarator value: (_) @value) @name) @definition.variable
(declaration type: (_)? @type declarator: (_) @name) @definition.variable
(field_declaration type: (_)? @type declarator: (_) @name) @definition.field
(base_class_clause [(type_identifier) (qualified_identifier) (template_type)] @extends)

(for_range_loop type: (placeholder_type_specifier) declarator: (_) @element right: (_) @of)
(for_range_loop type: (_) @type declarator: (_) @local)
(structured_binding_declarator (identifier) @local)
[(parameter_declaration type: (_) @type declarator: (_) @name)
 (optional_parameter_declaration type: (_) @type declarator: (_) @name)
 (variadic_parameter_declaration type: (_) @type declarator: (_) @name)] @parameter
[(type_parameter_declaration (type_identifier) @parameter.type) (optional_type_parameter_declaration name: (_) @parameter.type)
 (variadic_type_parameter_declaration (type_identifier) @parameter.type)]

[(compound_statement) (for_statement) (for_range_loop) (if_statement) (catch_clause)] @scope
[(lambda_expression) (abstract_function_declarator)] @scope.function
(function_declarator declarator: (parenthesized_declarator) parameters: (_) @scope.function)

(field_expression argument: (_) @of field: (field_identifier) @name) @member
(field_expression argument: (_) @of field: (template_method name: (_) @name)) @member
(field_expression argument: (_) @of field: (dependent_name (template_method name: (_) @name))) @member
((call_expression function: (template_function name: (identifier) @_cast arguments: (template_argument_list . (_) @of))) @typed
 (#match? @_cast "_cast$"))
(call_expression function: (_) @of arguments: (_) @arguments) @call
(new_expression type: (_) @of) @new
(declaration type: (_) @of declarator: (init_declarator value: [(argument_list) (initializer_list)])) @new
; In a body, the grammar reads `A a(f())` as the declaration of a function.
(compound_statement (declaration type: (_) @of declarator: (function_declarator)) @new)
(parameter_declaration type: (_) @of declarator: (abstract_function_declarator !declarator)) @call
[(compound_literal_expression type: (_) @of) (cast_expression type: (_) @of)] @typed
(template_function name: (_) @of) @same
(template_type name: (_) @of arguments: (_) @arguments) @generic
[(type_descriptor type: (_) @of) (struct_specifier name: (_) @of) (union_specifier name: (_) @of)] @same
[(parenthesized_expression) (pointer_expression)] @same
(subscript_expression argument: (_) @of) @item
(this) @self
