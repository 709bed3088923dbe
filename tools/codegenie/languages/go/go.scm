; Where two patterns speak of one node, the earlier wins.

(identifier) @use
[(type_identifier) (package_identifier)] @use.type
[(package_clause) (import_spec)] @import

(function_declaration name: (_) @name result: (_)? @type) @definition.function
(method_declaration
  receiver: (parameter_list (parameter_declaration type: (_) @owner)) name: (_) @name result: (_)? @type) @definition.method
(type_spec name: (_) @name type: (struct_type)) @definition.struct
(type_spec name: (_) @name type: (interface_type)) @definition.interface
(type_spec name: (_) @name type: (_) @value) @definition.type
(type_alias name: (_) @name type: (_) @value) @definition.type
(method_elem name: (_) @name result: (_)? @type) @definition.method
(field_declaration (field_identifier) @name type: (_) @type) @definition.field
(field_declaration !name type: (_) @extends)
(interface_type (type_elem . [(type_identifier) (qualified_type) (generic_type)] @extends .))

(var_spec (identifier) @name type: (_) @type) @definition.variable
(var_spec . name: (identifier) @name value: (expression_list . (_) @value)) @definition.variable
(var_spec (identifier) @name) @definition.variable
(const_spec (identifier) @name type: (_)? @type) @definition.constant
(short_var_declaration left: (expression_list . (identifier) @name) right: (expression_list . (_) @value)) @local
(short_var_declaration left: (expression_list (identifier) @name)) @local
(range_clause left: (expression_list (identifier) @name)) @local
(range_clause left: (expression_list (_) . (identifier) @item) right: (_) @of)
(receive_statement left: (expression_list (identifier) @name)) @local
(type_switch_statement alias: (expression_list (identifier) @local))
(parameter_declaration (identifier) @name type: (_) @type) @parameter
(variadic_parameter_declaration name: (identifier) @name) @parameter
(type_parameter_declaration (identifier) @parameter.type)

[(block) (if_statement) (for_statement) (expression_switch_statement) (type_switch_statement)
 (expression_case) (type_case) (communication_case) (default_case)] @scope
[(func_literal) (function_type)] @scope.function
(return_statement (expression_list . (_) @return))

((call_expression function: (identifier) @_new arguments: (argument_list . (_) @of)) @typed (#any-of? @_new "new" "make"))
(call_expression function: (_) @of arguments: (_) @arguments) @call
(selector_expression operand: (_) @of field: (_) @name) @member
(qualified_type package: (_) @of name: (_) @name) @member
(composite_literal type: (_) @of) @typed
(composite_literal
  type: [(type_identifier) (qualified_type) (generic_type)] @of
  body: (literal_value (keyed_element key: (literal_element (identifier) @member))))
(keyed_element key: (literal_element (identifier) @shorthand))
(type_assertion_expression type: (_) @of) @typed
(index_expression operand: (_) @of) @item
(unary_expression operator: ["&" "*"] operand: (_) @of) @same
[(pointer_type) (parenthesized_expression) (parenthesized_type)] @same
(generic_type type: (_) @of) @same
(parameter_list . (parameter_declaration type: (_) @of)) @same
[(slice_type) (array_type) (map_type)] @list
