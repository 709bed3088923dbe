(type_identifier) @use.type
(import_alias) @import

(function_signature name: (_) @name) @definition.function
(abstract_class_declaration name: (_) @name) @definition.class
(interface_declaration name: (_) @name) @definition.interface
(type_alias_declaration name: (_) @name value: (_) @value) @definition.type
(enum_declaration name: (_) @name) @definition.enum
(enum_body name: (property_identifier) @definition.constant)
(enum_assignment name: (property_identifier) @name) @definition.constant
(internal_module name: (_) @name) @definition.namespace
(module name: [(identifier) (nested_identifier)] @name) @definition.namespace
(internal_module body: (_) @transparent)
(module body: (_) @transparent)
(ambient_declaration (statement_block) @transparent)
(nested_identifier) @path
(nested_type_identifier) @path

(public_field_definition
  name: [(property_identifier) (private_property_identifier)] @name
  value: [(arrow_function) (function_expression)] @definition.method)
(public_field_definition
  name: [(property_identifier) (private_property_identifier)] @name type: (_)? @type value: (_)? @value) @definition.field
(method_signature name: (property_identifier) @name) @definition.method
(abstract_method_signature name: (property_identifier) @name) @definition.method
(property_signature name: (property_identifier) @name type: (_)? @type) @definition.field
(variable_declarator name: (_) @name type: (_)? @type value: (_)? @value) @definition.variable
(assignment_expression "using" left: (identifier) @name right: (_) @value) @local
(assignment_pattern left: (identifier) @definition.variable)
(required_parameter pattern: (_) @name type: (_)? @type) @parameter
(optional_parameter pattern: (_) @name type: (_)? @type) @parameter
(required_parameter [(accessibility_modifier) "readonly"] pattern: (identifier) @field)
(optional_parameter [(accessibility_modifier) "readonly"] pattern: (identifier) @field)
(type_parameter name: (_) @name constraint: (_)? @value) @parameter.type
(mapped_type_clause name: (_) @parameter.type)
(infer_type . (type_identifier) @parameter.type)
(index_signature name: (_) @ignore)
(tuple_type (_ name: (identifier) @ignore))

(extends_clause value: (_) @extends)
(extends_type_clause type: (_) @extends)
(implements_clause (_) @implements)

[(function_type) (constructor_type) (method_signature) (call_signature) (construct_signature)] @scope.function
(type_annotation (object_type) @scope)
(type_arguments (object_type) @scope)

(function_type return_type: (_) @of) @function
[(type_annotation) (constraint) (parenthesized_type) (readonly_type) (non_null_expression) (type_query)] @same
(satisfies_expression . (_) @of) @same
(as_expression (_) (_) @of .) @typed
(generic_type name: (_) @of type_arguments: (_) @arguments) @generic
(lookup_type . (_) @of (literal_type (string (string_fragment) @name))) @member
(array_type) @list
[(union_type) (intersection_type)] @union
(this_type) @self
