; Where two patterns speak of one node, the earlier wins.

[(name) (variable_name)] @use
(variable_name (name) @ignore)
(argument name: (name) @key)
[(namespace_use_declaration) (namespace_definition !body)] @import
[(qualified_name) (namespace_name)] @path
[(require_expression) (require_once_expression) (include_expression) (include_once_expression)] @included

(namespace_definition name: (_) @name body: (_)) @definition.namespace
(namespace_definition body: (_) @transparent)
[(class_declaration name: (_) @name) (trait_declaration name: (_) @name)] @definition.class
(anonymous_class) @definition.class
(interface_declaration name: (_) @name) @definition.interface
(enum_declaration name: (_) @name) @definition.enum
(enum_case name: (_) @name) @definition.constant
(const_element . (name) @name) @definition.constant
[(function_definition name: (_) @name) (method_declaration name: (_) @name)] @definition.function
(property_declaration type: (_)? @type (property_element name: (variable_name (name) @name)) @definition.field)
(property_element name: (_) @ignore)
(property_promotion_parameter type: (_) @of name: (variable_name (name) @typed))
(property_promotion_parameter name: (variable_name (name) @field))
[(base_clause (_) @extends) (use_declaration [(name) (qualified_name)] @extends)]
(class_interface_clause (_) @implements)

[(simple_parameter type: (_)? @type name: (_) @name) (property_promotion_parameter type: (_)? @type name: (_) @name)] @parameter
(variadic_parameter name: (_) @name) @parameter
(assignment_expression left: (variable_name) @name right: (_) @value) @local
(catch_clause type: (_) @type name: (_) @local)
(foreach_statement . (_) . [(variable_name) @local (pair (variable_name) @local)])
(list_literal (variable_name) @local)

[(anonymous_function) (arrow_function)] @scope.function
(return_statement (_) @return)

((relative_scope) @super (#eq? @super "parent"))
(relative_scope) @self
((variable_name) @self (#eq? @self "$this"))
((name) @self (#any-of? @self "self" "static"))
[(member_access_expression object: (_) @of name: (name) @name)
 (nullsafe_member_access_expression object: (_) @of name: (name) @name)
 (class_constant_access_expression . (_) @of (name) @name .)
 (scoped_property_access_expression scope: (_) @of name: (variable_name) @name)] @member
[(member_call_expression object: (_) @of name: (name) @member)
 (nullsafe_member_call_expression object: (_) @of name: (name) @member)
 (scoped_call_expression scope: (_) @of name: (name) @member)]
[(member_call_expression name: (_) @of) (nullsafe_member_call_expression name: (_) @of) (scoped_call_expression name: (_) @of)
 (function_call_expression function: (_) @of) (attribute . (_) @of)] @call
(object_creation_expression . [(name) (qualified_name)] @of) @new
[(named_type) (optional_type) (parenthesized_expression)] @same
[(union_type) (type_list)] @union
((class_constant_access_expression . (_) @handed (name) @_class .) (#eq? @_class "class"))
(anonymous_class (base_clause (_) @handed))
(use_as_clause . (name) @member)
