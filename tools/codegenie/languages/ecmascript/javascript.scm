(field_definition
  property: [(property_identifier) (private_property_identifier)] @name
  value: [(arrow_function) (function_expression)] @definition.method)
(field_definition property: [(property_identifier) (private_property_identifier)] @name value: (_)? @value) @definition.field
(variable_declarator name: (_) @name value: (_)? @value) @definition.variable
(formal_parameters (_) @parameter)
(assignment_pattern left: (identifier) @definition.variable)
(class_heritage (_) @extends)
