; CommonJS, and members that are added to a function or its prototype.
; These patterns are slow to compile, so they are run only on a file that may need them.

((assignment_expression
   left: (member_expression object: (_) @_exports property: (property_identifier) @name)
   right: [(arrow_function) (function_expression) (generator_function)] @definition.function)
 (#any-of? @_exports "exports" "module.exports"))
((assignment_expression
   left: (member_expression object: (_) @_exports property: (property_identifier) @name)
   right: (class) @definition.class)
 (#any-of? @_exports "exports" "module.exports"))
((assignment_expression
   left: (member_expression object: (_) @_exports property: (property_identifier) @name)
   right: (_) @value) @definition.variable
 (#any-of? @_exports "exports" "module.exports"))
((assignment_expression
   left: (member_expression) @_exports
   right: [(function_expression name: (_) @name) @definition.function
           (object
             [(method_definition name: (property_identifier) @name) @definition.function
              (pair key: (property_identifier) @name value: [(arrow_function) (function_expression)] @definition.function)])])
 (#eq? @_exports "module.exports"))
((assignment_expression left: (member_expression) @_exports right: (class name: (_) @name) @definition.class)
 (#eq? @_exports "module.exports"))
((assignment_expression
   left: (member_expression) @_exports
   right: (object (pair key: (property_identifier) @name value: (_) @value) @definition.variable))
 (#eq? @_exports "module.exports"))
((assignment_expression
   left: (member_expression
     object: (member_expression object: (identifier) @owner property: (_) @_prototype)
     property: (property_identifier) @name)
   right: (function_expression) @definition.method)
 (#eq? @_prototype "prototype"))
(program
  (expression_statement
    (assignment_expression
      left: (member_expression object: (identifier) @owner property: (property_identifier) @name)
      right: [(arrow_function) (function_expression)] @definition.method)
    (#not-eq? @owner "module")))
((assignment_expression left: (member_expression) @_exports right: [(arrow_function) (function_expression)] @definition.function)
 (#eq? @_exports "module.exports"))
((member_expression object: (identifier) @_module property: (_) @_exports) @own_module
 (#eq? @_module "module") (#eq? @_exports "exports"))
((call_expression function: (identifier) @_require arguments: (arguments . (string . (string_fragment) @of .))) @module
 (#eq? @_require "require"))
