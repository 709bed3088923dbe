; Where two patterns speak of one node, the earlier wins.

(call !receiver method: (identifier) @use.call)
(identifier) @use.bare
[(constant) (instance_variable)] @use
(scope_resolution) @path
(pair key: (hash_key_symbol) @key)

(class name: (_) @name) @definition.class
; A module has members and is mixed in, as an interface is. The reader gives it its own kind afterwards.
(module name: (_) @name) @definition.interface
[(method name: (_) @name) (singleton_method name: (_) @name)] @definition.function
((call !receiver method: (identifier) @_attribute arguments: (argument_list (simple_symbol) @definition.field))
 (#any-of? @_attribute "attr_reader" "attr_writer" "attr_accessor"))
(assignment left: (constant) @name right: (_) @value) @definition.constant
[(assignment left: (instance_variable) @name @receiver right: (_) @value)
 (operator_assignment left: (instance_variable) @name @receiver right: (_) @value)] @definition.field
(superclass (_) @extends)
((call !receiver method: (identifier) @_mixin arguments: (argument_list [(constant) (scope_resolution)] @implements))
 (#any-of? @_mixin "include" "extend" "prepend"))

[(assignment left: (identifier) @name right: (_) @value) (operator_assignment left: (identifier) @name)] @local
[(left_assignment_list (identifier) @local) (exception_variable (identifier) @local) (for pattern: (identifier) @local)
 (destructured_parameter (identifier) @local)]
[(method_parameters (identifier) @parameter) (block_parameters (identifier) @parameter) (lambda_parameters (identifier) @parameter)]
[(optional_parameter name: (_) @name) (keyword_parameter name: (_) @name) (splat_parameter name: (_) @name)
 (hash_splat_parameter name: (_) @name) (block_parameter name: (_) @name)] @parameter

; A block in a class's body, as in `included do`, still defines that class's methods, so it has no scope.
(lambda) @scope.function
[(block parameters: (_)) (do_block parameters: (_))] @scope

(call receiver: (_) @of method: (_) @member)
(call method: (_) @of arguments: (argument_list)? @arguments) @call
((call receiver: (_) @of method: (identifier) @_new) @new (#eq? @_new "new"))
([(call !receiver method: (identifier) @construct) (call receiver: (identifier) @construct)
  (body_statement (identifier) @construct) (assignment right: (identifier) @construct)]
 (#eq? @construct "new"))
; A symbol may name a method, as in `before_action :load` and `map(&:name)`.
(simple_symbol) @member
(parenthesized_statements) @same
(self) @self
(super) @overridden
