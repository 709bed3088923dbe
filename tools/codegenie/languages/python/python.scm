[(import_statement) (import_from_statement) (future_import_statement)] @import

(class_definition name: (_) @name) @definition.class
(class_definition superclasses: (argument_list [(identifier) (attribute) (subscript) (call)] @extends))
(type_alias_statement left: (type [(identifier) @name (generic_type (identifier) @name)]) right: (_) @value) @definition.type
((assignment left: (attribute object: (identifier) @receiver attribute: (_) @name) type: (_)? @type right: (_)? @value) @definition.field
 (#eq? @receiver "self"))
(as_pattern_target (identifier) @local)
(as_pattern_target (tuple (identifier) @local))
(case_pattern (dotted_name . (identifier) @local .))
(keyword_pattern . (identifier) @key)
(class_pattern (dotted_name) @path)
(case_pattern (dotted_name (identifier) (identifier)) @path)
(union_pattern (dotted_name) @path)
(global_statement (identifier) @outer)
(nonlocal_statement (identifier) @outer)

((parameters . (identifier) @self) (#any-of? @self "self" "cls"))
((call function: (identifier) @_super) @super (#eq? @_super "super"))
((call function: (identifier) @_get arguments: (argument_list . (_) @of . (string (string_content) @name))) @member
 (#any-of? @_get "getattr" "hasattr" "setattr" "delattr"))
((call function: (_) @_cast arguments: (argument_list . (_) @of)) @typed (#any-of? @_cast "cast" "typing.cast" "t.cast"))
(call function: (_) @of arguments: (_) @arguments) @call
((call function: (identifier) @construct) (#eq? @construct "cls"))
(await) @await
(decorator) @decorator
(decorator [(identifier) (attribute)] @of) @call

; Annotations
(type . (identifier) @use.type .)
((type (string (string_content) @use.type)) (#match? @use.type "^\\w+$"))
(type (string (string_content) @of)) @same
((type (string (string_content) @words)) (#match? @words "^[\\w.]+[.\\[ |][\\w.,|\\[\\] ]*$"))
((type (subscript subscript: (string (string_content) @use.type))) (#match? @use.type "^\\w+$"))
((type (list (string (string_content) @use.type))) (#match? @use.type "^\\w+$"))
((subscript value: (_) @_generic subscript: (string (string_content) @use.type))
 (#match? @_generic "(^|[.])(Union|Optional|List|Dict|Set|Tuple|Type|Sequence|Iterable|Iterator|Mapping|Mapped|list|dict|set|tuple|type)$")
 (#match? @use.type "^\\w+$"))
(type) @same
(union_type) @union
(type (binary_operator) @union)
(member_type (type) @of (identifier) @name) @member
(generic_type (identifier) @of (type_parameter) @arguments) @generic
(type (subscript value: (_) @of) @generic)
(class_definition superclasses: (argument_list (subscript value: (_) @of) @same))
(subscript value: (_) @of) @item
