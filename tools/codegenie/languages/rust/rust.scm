; Where two patterns speak of one node, the earlier wins.

[(identifier) (crate)] @use
(type_identifier) @use.type
[(use_declaration) (extern_crate_declaration) (mod_item)] @import
[(lifetime (identifier) @ignore) (label (identifier) @ignore) (token_tree (identifier) @ignore)]
[(token_repetition (identifier) @ignore) (token_tree_pattern (identifier) @ignore) (token_tree (crate) @ignore)]
(macro_invocation (token_tree) @words)
(attribute arguments: (token_tree) @words)
(macro_rule right: (token_tree) @words)
[(scoped_identifier) (scoped_type_identifier)] @qualified

[(function_item name: (_) @name) (function_signature_item name: (_) @name)] @definition.function
[(struct_item name: (_) @name) (union_item name: (_) @name)] @definition.struct
(enum_item name: (_) @name) @definition.enum
(enum_variant name: (_) @name) @definition.constant
(trait_item name: (_) @name) @definition.interface
(impl_item type: (_) @owner) @definition.extension
(type_item name: (_) @name type: (_) @value) @definition.type
(associated_type name: (_) @name) @definition.type
(const_item name: (_) @name type: (_) @type) @definition.constant
(static_item name: (_) @name type: (_) @type) @definition.variable
(mod_item name: (_) @name) @definition.namespace
(macro_definition name: (_) @name) @definition.macro
(field_declaration name: (_) @name type: (_) @type) @definition.field
(trait_item bounds: (trait_bounds [(type_identifier) (scoped_type_identifier) (generic_type)] @extends))
(impl_item trait: (_) @implements)

(let_declaration pattern: (_) @name type: (_)? @type value: (_)? @value) @local
(let_condition pattern: (_) @same value: (_) @of)
(for_expression pattern: (_) @element value: (_) @of)
(for_expression pattern: (identifier) @local)
(parameter pattern: (_) @name type: (_) @type) @parameter
(closure_parameters (identifier) @parameter)
((tuple_struct_pattern type: (identifier) @_some . (identifier) @element .) @of (#any-of? @_some "Some" "Ok"))
((tuple_struct_pattern type: (_) (identifier) @local) (#match? @local "^[a-z_]"))
([(tuple_pattern (identifier) @local) (slice_pattern (identifier) @local) (ref_pattern (identifier) @local)
  (mut_pattern (identifier) @local) (reference_pattern (identifier) @local) (captured_pattern . (identifier) @local)
  (match_pattern . (identifier) @local) (field_pattern pattern: (identifier) @local)]
 (#match? @local "^[a-z_]"))
(field_pattern name: (shorthand_field_identifier) @local)
(struct_pattern type: (_) @of (field_pattern name: (_) @member))
(type_parameter name: (_) @name bounds: (trait_bounds . (_) @value)?) @parameter.type

[(block) (if_expression) (while_expression) (for_expression) (match_arm)] @scope
(closure_expression) @scope.function
(function_item body: (block (_) @return .))

(scoped_identifier path: (self) @own_module)
(scoped_type_identifier path: (self) @own_module)
(super) @outer_module
(self) @self
([(identifier) (type_identifier)] @self (#eq? @self "Self"))
(scoped_identifier path: (_) @of name: (_) @name) @member
(scoped_type_identifier path: (_) @of name: (_) @name) @member
(field_expression value: (_) @of field: (field_identifier) @name) @member
(call_expression function: (_) @of arguments: (_) @arguments) @call
(macro_invocation macro: (_) @of) @call
(struct_expression name: (_) @of) @new
(struct_expression name: (_) @of body: (field_initializer_list (field_initializer field: (field_identifier) @member)))
(type_binding name: (_) @member)
(shorthand_field_initializer (identifier) @shorthand)
(generic_function function: (_) @of) @same
(generic_type type: (_) @of type_arguments: (_) @arguments) @generic
(generic_type_with_turbofish type: (_) @of) @same
[(reference_type type: (_) @of) (pointer_type type: (_) @of) (reference_expression value: (_) @of)] @same
[(dynamic_type trait: (_) @of) (abstract_type trait: (_) @of)] @same
(parenthesized_expression) @same
(array_type element: (_) @of) @list
(index_expression . (_) @of) @item
(try_expression) @element
(await_expression) @await
