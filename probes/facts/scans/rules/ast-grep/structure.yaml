rules:
  - id: js-shell-option
    language: &js [javascript, typescript, tsx]
    severity: warning
    message: A child process is started through a shell.
    metadata: {cwe: CWE-78}
    rule:
      kind: pair
      all:
        - has: {field: key, regex: "^['\"]?shell['\"]?$"}
        - has: {field: value, any: [{kind: "true"}, {kind: string}]}
      inside:
        kind: object
        inside:
          kind: arguments
          inside: {kind: call_expression, has: {field: function, regex: '\b(spawn|execFile|execa)(Sync)?$'}}

  - id: js-inner-html
    language: *js
    severity: warning
    message: HTML that is not a constant is written into the page.
    metadata: {cwe: CWE-79}
    rule:
      any:
        - pattern: $NODE.innerHTML = $HTML
        - pattern: $NODE.innerHTML += $HTML
        - pattern: $NODE.outerHTML = $HTML
    constraints:
      HTML:
        not:
          any:
            - kind: string
            - {kind: template_string, not: {has: {kind: template_substitution}}}

  - id: js-debugger
    language: *js
    severity: info
    message: A debugger statement is in the code.
    rule: {kind: debugger_statement}

  - id: js-native-addon
    language: *js
    severity: info
    message: Native code is loaded at run time, with the shared libraries that it needs.
    metadata: {category: runtime-dependency}
    rule:
      any:
        - pattern: process.dlopen($$$)
        - pattern: require($ADDON)
    constraints:
      ADDON: {regex: "\\.node['\"`]\\)?$"}

  - id: python-native-library
    language: python
    severity: info
    message: A shared library is loaded at run time.
    metadata: {category: runtime-dependency}
    rule:
      kind: call
      has: {field: function, regex: '(^|\.)(CDLL|PyDLL|LoadLibrary|dlopen)$'}

  - id: python-pickle
    language: python
    severity: warning
    message: Objects are read with pickle or marshal, which can run code.
    metadata: {cwe: CWE-502}
    rule:
      kind: call
      has: {field: function, regex: '^(c?[pP]ickle|marshal|dill)\.loads?$'}

  - id: python-debugger
    language: python
    severity: info
    message: A breakpoint is in the code.
    rule:
      any:
        - pattern: breakpoint()
        - pattern: pdb.set_trace()

  - id: go-cgo
    language: go
    severity: info
    message: cgo is used, so the binary needs a C library unless it is linked statically.
    metadata: {category: runtime-dependency}
    rule:
      kind: import_spec
      has: {field: path, regex: '^"C"$'}

  - id: java-native-library
    language: java
    severity: info
    message: A shared library is loaded at run time.
    metadata: {category: runtime-dependency}
    rule:
      any:
        - pattern: System.loadLibrary($NAME)
        - pattern: System.load($PATH)

  - id: rust-unsafe-block
    language: rust
    severity: info
    message: A block is marked unsafe.
    rule: {kind: unsafe_block}
