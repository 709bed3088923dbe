((jsx_opening_element name: (identifier) @ignore) (#match? @ignore "^[a-z]"))
((jsx_self_closing_element name: (identifier) @ignore) (#match? @ignore "^[a-z]"))
((jsx_closing_element name: (identifier) @ignore) (#match? @ignore "^[a-z]"))
(jsx_opening_element name: (_) @of) @call
(jsx_self_closing_element name: (_) @of) @call
(jsx_attribute . (property_identifier) @key)
