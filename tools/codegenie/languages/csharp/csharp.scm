; Where two patterns speak of one node, the earlier wins.

(identifier) @use
(invocation_expression function: (identifier) @use.call)
(base_list (identifier) @use.type)
[(variable_declaration type: (identifier) @use.type) (parameter type: (identifier) @use.type)
 (object_creation_expression type: (identifier) @use.type) (type_argument_list (identifier) @use.type)
 (property_declaration type: (identifier) @use.type) (nullable_type (identifier) @use.type)]
(using_directive) @import
[(qualified_name) (alias_qualified_name)] @path
(argument name: (identifier) @key)
(attribute_argument name: (identifier) @key)
(type_parameter_constraints_clause . (identifier) @ignore)

[(namespace_declaration name: (_) @name) (file_scoped_namespace_declaration name: (_) @name)] @definition.namespace
[(class_declaration name: (_) @name) (record_declaration name: (_) @name)] @definition.class
(struct_declaration name: (_) @name) @definition.struct
(interface_declaration name: (_) @name) @definition.interface
(enum_declaration name: (_) @name) @definition.enum
(enum_member_declaration name: (_) @name) @definition.constant
(delegate_declaration name: (_) @name) @definition.type
(method_declaration returns: (_) @type name: (_) @name) @definition.method
(constructor_declaration name: (_) @name) @definition.method
(local_function_statement type: (_) @type name: (_) @name) @definition.function
[(property_declaration type: (_) @type name: (_) @name) (event_declaration type: (_) @type name: (_) @name)] @definition.field
(record_declaration (parameter_list (parameter type: (_) @type name: (_) @name) @definition.field))
(variable_declaration type: (implicit_type) (variable_declarator name: (_) @name (_) @value .) @definition.variable)
(variable_declaration type: (_) @type (variable_declarator name: (_) @name) @definition.variable)
(base_list [(identifier) (generic_name) (qualified_name)] @extends)
(primary_constructor_base_type type: (_) @extends)

(foreach_statement type: (implicit_type) left: (identifier) @element right: (_) @of)
(foreach_statement type: (_) @type left: (identifier) @local)
(declaration_expression type: (_) @type name: (_) @local)
(declaration_pattern type: (_) @type name: (_) @local)
(catch_declaration type: (_) @type name: (_) @local)
(from_clause name: (_) @local)
(parameter type: (_)? @type name: (_) @name) @parameter
(implicit_parameter) @parameter
(type_parameter name: (_) @parameter.type)

[(block) (for_statement) (foreach_statement) (catch_clause) (using_statement)] @scope
[(lambda_expression) (anonymous_method_expression) (accessor_declaration) (operator_declaration) (indexer_declaration)]
  @scope.function

(member_access_expression expression: _ @of name: (identifier) @name) @member
(member_access_expression expression: _ @of name: (generic_name . (identifier) @name)) @member
(conditional_access_expression condition: (_) @of (member_binding_expression name: (identifier) @name) @member)
(conditional_access_expression
  condition: (_) @of (invocation_expression function: (member_binding_expression name: (identifier) @name) @member))
(member_binding_expression name: [(identifier) @name (generic_name . (identifier) @name)]) @member
(conditional_access_expression (_) @of .) @same
(object_creation_expression
  type: (_) @of initializer: (initializer_expression (assignment_expression left: (identifier) @member)))
(initializer_expression (assignment_expression left: (identifier) @member))
(invocation_expression function: (_) @of arguments: (_) @arguments) @call
(object_creation_expression type: (_) @of) @new
(implicit_object_creation_expression) @target_typed
(cast_expression type: (_) @of) @typed
(as_expression right: (_) @of) @typed
(element_access_expression expression: (_) @of) @item
(generic_name . (identifier) @of (type_argument_list) @arguments) @generic
(array_type type: (_) @of) @list
[(nullable_type) (parenthesized_expression)] @same
(await_expression) @await
"this" @self
"base" @super
(constructor_initializer ["base" "this"] @construct)
(attribute) @decorator
(attribute name: (_) @of) @call
(typeof_expression type: (_) @handed)
(invocation_expression
  function: [(generic_name (type_argument_list (_) @handed))
             (member_access_expression name: (generic_name (type_argument_list (_) @handed)))])
