; Where two patterns speak of one node, the earlier wins.

(identifier) @use
(type_identifier) @use.type
(method_invocation !object name: (_) @use.call)
[(package_declaration) (import_declaration)] @import
[(scoped_identifier) (scoped_type_identifier)] @path
(element_value_pair key: (_) @member)
(switch_label (identifier) @shorthand)
(labeled_statement (identifier) @ignore)
(break_statement (identifier) @ignore)
(continue_statement (identifier) @ignore)

[(class_declaration name: (_) @name) (record_declaration name: (_) @name)] @definition.class
[(interface_declaration name: (_) @name) (annotation_type_declaration name: (_) @name)] @definition.interface
(enum_declaration name: (_) @name) @definition.enum
(enum_constant name: (_) @name) @definition.constant
(enum_constant body: (_) @definition.class)

(method_declaration type: (_) @type name: (_) @name) @definition.method
(annotation_type_element_declaration type: (_) @type name: (_) @name) @definition.method
[(constructor_declaration name: (_) @name) (compact_constructor_declaration name: (_) @name)] @definition.method
(record_declaration parameters: (formal_parameters (formal_parameter type: (_) @type name: (_) @name) @definition.field))
(field_declaration type: (_) @type declarator: (variable_declarator name: (_) @name) @definition.field)
(constant_declaration type: (_) @type declarator: (variable_declarator name: (_) @name) @definition.constant)
(superclass (_) @extends)
(extends_interfaces (type_list (_) @extends))
(super_interfaces (type_list (_) @implements))
(object_creation_expression (class_body) @definition.class)

((local_variable_declaration type: (_) @_var declarator: (variable_declarator name: (_) @name value: (_) @value) @local)
 (#eq? @_var "var"))
(local_variable_declaration type: (_) @type declarator: (variable_declarator name: (_) @name) @local)
((enhanced_for_statement type: (_) @_var name: (_) @element value: (_) @of) (#eq? @_var "var"))
(enhanced_for_statement type: (_) @type name: (_) @local)
(resource type: (_) @type name: (_) @local)
(catch_formal_parameter (catch_type . (_) @type) name: (_) @local)
(instanceof_expression right: (_) @type name: (_) @local)
(type_pattern (_) @type (identifier) @local)
(record_pattern_component (_) @type (identifier) @local)
(formal_parameter type: (_) @type name: (_) @name) @parameter
(spread_parameter (variable_declarator name: (_) @parameter))
(lambda_expression parameters: (identifier) @parameter)
(inferred_parameters (identifier) @parameter)
(type_parameter (type_identifier) @name (type_bound . (_) @value)?) @parameter.type

[(block) (for_statement) (enhanced_for_statement) (catch_clause) (try_with_resources_statement) (switch_block)] @scope
(lambda_expression) @scope.function

(method_invocation object: (_) @of name: (_) @member)
(method_invocation name: (_) @of arguments: (_) @arguments) @call
(field_access object: (_) @of field: (identifier) @name) @member
(method_reference . (_) @of (identifier) @name .) @member
(object_creation_expression type: (_) @of) @new
(method_reference . (_) @of "new") @new
(cast_expression type: (_) @of) @typed
(array_access array: (_) @of) @item
(array_type element: (_) @of) @list
(generic_type . (_) @of (type_arguments) @arguments) @generic
[(parenthesized_expression) (wildcard) (annotated_type)] @same
(ternary_expression consequence: (_) @of alternative: (_) @of) @union
(this) @self
(super) @super
(explicit_constructor_invocation constructor: (_) @construct)
[(annotation) (marker_annotation)] @decorator
[(annotation name: (_) @of) (marker_annotation name: (_) @of)] @call
(class_literal (_) @handed)
