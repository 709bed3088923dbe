rules:
  - id: js-command-injection
    mode: taint
    languages: [javascript, typescript]
    severity: ERROR
    message: Data from an HTTP request reaches a command.
    metadata: {cwe: CWE-78}
    pattern-sources: &js-requests
      - patterns:
          - pattern: $REQUEST.$PART
          # semgrep searches for a regex before it parses, so most files cost nothing.
          - pattern-regex: '\b(req|request|ctx|ctx\.request)\??\.(query|params|body|headers|cookies)\b'
    pattern-sanitizers:
      - pattern: Number(...)
      - pattern: parseInt(...)
      - pattern: parseFloat(...)
    pattern-sinks:
      - patterns:
          - pattern-either:
              - pattern: exec($X, ...)
              - pattern: execSync($X, ...)
              - pattern: child_process.exec($X, ...)
              - pattern: child_process.execSync($X, ...)
          - focus-metavariable: $X

  - id: js-sql-injection
    mode: taint
    languages: [javascript, typescript]
    severity: ERROR
    message: Data from an HTTP request reaches the text of an SQL query.
    metadata: {cwe: CWE-89}
    pattern-sources: *js-requests
    pattern-sanitizers:
      - pattern: Number(...)
      - pattern: parseInt(...)
      - pattern: parseFloat(...)
    pattern-sinks:
      - patterns:
          - pattern-either:
              - pattern: $DB.query($X, ...)
              - pattern: $DB.raw($X, ...)
          - focus-metavariable: $X

  - id: js-path-traversal
    mode: taint
    languages: [javascript, typescript]
    severity: ERROR
    message: Data from an HTTP request reaches a file path.
    metadata: {cwe: CWE-22}
    pattern-sources: *js-requests
    pattern-sanitizers:
      - pattern: Number(...)
      - pattern: parseInt(...)
      - pattern: parseFloat(...)
      - pattern: path.basename(...)
    pattern-sinks:
      - patterns:
          - pattern-either:
              - pattern: fs.readFile($X, ...)
              - pattern: fs.readFileSync($X, ...)
              - pattern: fs.createReadStream($X, ...)
              - pattern: fs.writeFile($X, ...)
              - pattern: fs.writeFileSync($X, ...)
          - focus-metavariable: $X

  - id: js-code-injection
    mode: taint
    languages: [javascript, typescript]
    severity: ERROR
    message: Data from an HTTP request reaches evaluated code.
    metadata: {cwe: CWE-95}
    pattern-sources: *js-requests
    pattern-sanitizers:
      - pattern: Number(...)
      - pattern: parseInt(...)
      - pattern: parseFloat(...)
    pattern-sinks:
      - patterns:
          - pattern-either:
              - pattern: eval($X)
              - pattern: new Function(..., $X)
          - focus-metavariable: $X

  - id: python-command-injection
    mode: taint
    languages: [python]
    severity: ERROR
    message: Data from an HTTP request reaches a command.
    metadata: {cwe: CWE-78}
    pattern-sources: &python-requests
      - patterns:
          - pattern: request.$PART
          - pattern-regex: '\brequest\.(args|form|values|json|data|cookies|headers|GET|POST|body|query_params)\b'
      - pattern: request.get_json(...)
    pattern-sanitizers:
      - pattern: int(...)
      - pattern: float(...)
      - pattern: shlex.quote(...)
    pattern-sinks:
      - patterns:
          - pattern-either:
              - pattern: os.system($X)
              - pattern: os.popen($X, ...)
              - pattern: subprocess.$RUN($X, ..., shell=True, ...)
          - focus-metavariable: $X

  - id: python-sql-injection
    mode: taint
    languages: [python]
    severity: ERROR
    message: Data from an HTTP request reaches the text of an SQL query.
    metadata: {cwe: CWE-89}
    pattern-sources: *python-requests
    pattern-sanitizers:
      - pattern: int(...)
      - pattern: float(...)
    pattern-sinks:
      - patterns:
          - pattern-either:
              - pattern: $DB.execute($X, ...)
              - pattern: $DB.raw($X, ...)
          - focus-metavariable: $X

  - id: python-path-traversal
    mode: taint
    languages: [python]
    severity: ERROR
    message: Data from an HTTP request reaches a file path.
    metadata: {cwe: CWE-22}
    pattern-sources: *python-requests
    pattern-sanitizers:
      - pattern: int(...)
      - pattern: float(...)
      - pattern: os.path.basename(...)
    pattern-sinks:
      - patterns:
          - pattern-either:
              - pattern: open($X, ...)
              - pattern: flask.send_file($X, ...)
          - focus-metavariable: $X

  - id: python-code-injection
    mode: taint
    languages: [python]
    severity: ERROR
    message: Data from an HTTP request reaches evaluated code.
    metadata: {cwe: CWE-95}
    pattern-sources: *python-requests
    pattern-sanitizers:
      - pattern: int(...)
      - pattern: float(...)
    pattern-sinks:
      - patterns:
          - pattern-either:
              - pattern: eval($X, ...)
              - pattern: exec($X, ...)
          - focus-metavariable: $X

  - id: go-command-injection
    mode: taint
    languages: [go]
    severity: ERROR
    message: Data from an HTTP request reaches a command.
    metadata: {cwe: CWE-78}
    pattern-sources: &go-requests
      - pattern: "($R : *http.Request).URL"
      - pattern: "($R : *http.Request).Header"
      - pattern: "($R : *http.Request).FormValue(...)"
      - pattern: "($R : *http.Request).PostFormValue(...)"
      - pattern: "($R : *http.Request).PathValue(...)"
    pattern-sanitizers:
      - pattern: strconv.Atoi(...)
      - pattern: strconv.ParseInt(...)
    pattern-sinks:
      - patterns:
          - pattern-either:
              - pattern: exec.Command($X, ...)
              - pattern: exec.Command($SHELL, "-c", $X, ...)
          - focus-metavariable: $X

  - id: go-sql-injection
    mode: taint
    languages: [go]
    severity: ERROR
    message: Data from an HTTP request reaches the text of an SQL query.
    metadata: {cwe: CWE-89}
    pattern-sources: *go-requests
    pattern-sanitizers:
      - pattern: strconv.Atoi(...)
      - pattern: strconv.ParseInt(...)
    pattern-sinks:
      - patterns:
          - pattern-either:
              - pattern: $DB.Query($X, ...)
              - pattern: $DB.QueryRow($X, ...)
              - pattern: $DB.Exec($X, ...)
              - pattern: $DB.QueryContext($CONTEXT, $X, ...)
              - pattern: $DB.ExecContext($CONTEXT, $X, ...)
          - focus-metavariable: $X

  - id: go-path-traversal
    mode: taint
    languages: [go]
    severity: ERROR
    message: Data from an HTTP request reaches a file path.
    metadata: {cwe: CWE-22}
    pattern-sources: *go-requests
    pattern-sanitizers:
      - pattern: strconv.Atoi(...)
      - pattern: strconv.ParseInt(...)
      - pattern: filepath.Base(...)
    pattern-sinks:
      - patterns:
          - pattern-either:
              - pattern: os.Open($X)
              - pattern: os.ReadFile($X)
          - focus-metavariable: $X

  - id: java-command-injection
    mode: taint
    languages: [java]
    severity: ERROR
    message: Data from an HTTP request reaches a command.
    metadata: {cwe: CWE-78}
    pattern-sources: &java-requests
      - pattern: (HttpServletRequest $R).getParameter(...)
      - pattern: (HttpServletRequest $R).getHeader(...)
      - patterns:
          - pattern-either:
              - pattern: $TYPE $METHOD(..., @RequestParam String $VALUE, ...) { ... }
              - pattern: $TYPE $METHOD(..., @PathVariable String $VALUE, ...) { ... }
              - pattern: $TYPE $METHOD(..., @RequestBody String $VALUE, ...) { ... }
          - focus-metavariable: $VALUE
    pattern-sanitizers:
      - pattern: Integer.parseInt(...)
      - pattern: Long.parseLong(...)
    pattern-sinks:
      - patterns:
          - pattern-either:
              - pattern: Runtime.getRuntime().exec($X, ...)
              - pattern: new ProcessBuilder($X, ...)
          - focus-metavariable: $X

  - id: java-sql-injection
    mode: taint
    languages: [java]
    severity: ERROR
    message: Data from an HTTP request reaches the text of an SQL query.
    metadata: {cwe: CWE-89}
    pattern-sources: *java-requests
    pattern-sanitizers:
      - pattern: Integer.parseInt(...)
      - pattern: Long.parseLong(...)
    pattern-sinks:
      - patterns:
          - pattern-either:
              - pattern: $DB.executeQuery($X)
              - pattern: $DB.executeUpdate($X)
              - pattern: $DB.prepareStatement($X, ...)
              - pattern: $DB.createQuery($X, ...)
              - pattern: $DB.createNativeQuery($X, ...)
          - focus-metavariable: $X
