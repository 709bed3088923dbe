; What Python and Starlark have in common. Where two patterns speak of one node, the earlier wins.

(identifier) @use
(keyword_argument name: (_) @key)

(function_definition name: (_) @name) @definition.function
(assignment left: (identifier) @name type: (_)? @type right: (_)? @value) @definition.variable
(named_expression name: (_) @name value: (_) @value) @definition.variable
(pattern_list (identifier) @definition.variable)
(tuple_pattern (identifier) @definition.variable)
(list_pattern (identifier) @definition.variable)
(list_splat_pattern (identifier) @definition.variable)
(dictionary_splat_pattern (identifier) @local)
(for_statement left: (identifier) @local)
(for_in_clause left: (identifier) @local)

(parameters (identifier) @parameter)
(lambda_parameters (identifier) @parameter)
(default_parameter name: (identifier) @name) @parameter
(typed_parameter . (identifier) @name type: (_) @type) @parameter
(typed_default_parameter name: (_) @name type: (_) @type) @parameter

[(lambda) (list_comprehension) (set_comprehension) (dictionary_comprehension) (generator_expression)] @scope.function
(return_statement (_) @return)

(for_statement left: (identifier) @element right: (_) @of)
(for_in_clause left: (identifier) @element right: (_) @of)
(attribute object: (_) @of attribute: (_) @name) @member
(parenthesized_expression) @same
(conditional_expression . (_) @of (_) @of .) @union
(boolean_operator) @union
(assignment right: (_) @of) @same
