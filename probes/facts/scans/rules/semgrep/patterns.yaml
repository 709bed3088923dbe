rules:
  - id: js-tls-verification-off
    languages: [javascript, typescript]
    severity: WARNING
    message: TLS certificate verification is turned off.
    metadata: {cwe: CWE-295}
    pattern-either:
      - pattern: "({..., rejectUnauthorized: false, ...})"
      - pattern: process.env.NODE_TLS_REJECT_UNAUTHORIZED = "0"
      - pattern: process.env.NODE_TLS_REJECT_UNAUTHORIZED = 0

  - id: js-weak-hash
    languages: [javascript, typescript]
    severity: INFO
    message: MD5 or SHA-1 is used.
    metadata: {cwe: CWE-328}
    pattern-either:
      - pattern: $CRYPTO.createHash("md5", ...)
      - pattern: $CRYPTO.createHash("sha1", ...)
      - pattern: createHash("md5", ...)
      - pattern: createHash("sha1", ...)

  - id: js-eval
    languages: [javascript, typescript]
    severity: WARNING
    message: Code is evaluated from a string that is not a constant.
    metadata: {cwe: CWE-95}
    patterns:
      - pattern: eval($CODE)
      - pattern-not: eval("...")

  - id: python-eval
    languages: [python]
    severity: WARNING
    message: Code is evaluated from a string that is not a constant.
    metadata: {cwe: CWE-95}
    patterns:
      - pattern-either:
          - pattern: eval($CODE, ...)
          - pattern: exec($CODE, ...)
      - pattern-not: $RUN("...", ...)

  - id: python-shell-true
    languages: [python]
    severity: WARNING
    message: A command that is not a constant is run through a shell.
    metadata: {cwe: CWE-78}
    patterns:
      - pattern: subprocess.$RUN(..., shell=True, ...)
      - pattern-not: subprocess.$RUN("...", ...)

  - id: python-unsafe-yaml
    languages: [python]
    severity: WARNING
    message: YAML is loaded with a loader that can build any object.
    metadata: {cwe: CWE-502}
    pattern-either:
      - pattern: yaml.unsafe_load(...)
      - pattern: yaml.load($TEXT)
      - pattern: yaml.load($TEXT, yaml.Loader)
      - pattern: yaml.load(..., Loader=yaml.Loader)
      - pattern: yaml.load(..., Loader=yaml.UnsafeLoader)

  - id: python-tls-verification-off
    languages: [python]
    severity: WARNING
    message: TLS certificate verification is turned off.
    metadata: {cwe: CWE-295}
    pattern-either:
      - pattern: requests.$CALL(..., verify=False, ...)
      - pattern: httpx.$CALL(..., verify=False, ...)
      - pattern: ssl._create_unverified_context(...)

  - id: go-tls-verification-off
    languages: [go]
    severity: WARNING
    message: TLS certificate verification is turned off.
    metadata: {cwe: CWE-295}
    pattern: "tls.Config{..., InsecureSkipVerify: true, ...}"

  - id: java-weak-hash
    languages: [java]
    severity: INFO
    message: MD5 or SHA-1 is used.
    metadata: {cwe: CWE-328}
    pattern: MessageDigest.getInstance("=~/^(MD5|SHA-?1)$/i", ...)

  - id: java-native-deserialization
    languages: [java]
    severity: WARNING
    message: Objects are read with Java serialization.
    metadata: {cwe: CWE-502}
    pattern: new ObjectInputStream(...)
