rules:
  - id: download-piped-to-shell
    severity: warning
    message: A download is piped into a shell.
    metadata: {cwe: CWE-494}
    pattern: '\b(curl|wget)\s[^|\n]*\|\s*(sudo\s+(-\S+\s+)*)?(ba|z|da)?sh\b'
    globs: &not-prose ["!*.md", "!*.mdx", "!*.rst", "!*.adoc"]

  - id: tls-verification-off
    severity: warning
    message: TLS certificate verification is turned off by a flag or a variable.
    metadata: {cwe: CWE-295}
    pattern: '\bcurl\s([^|;&\n]*\s)?(-[fsSLO]*k[fsSLO]*|--insecure)(\s|$)|--no-check-certificate|--insecure-skip-tls-verify|\b(NODE_TLS_REJECT_UNAUTHORIZED|PYTHONHTTPSVERIFY)\W{1,5}0\b|\bGIT_SSL_NO_VERIFY\b|\bstrict-ssl\W{1,3}false'
    globs: *not-prose

  - id: world-writable
    severity: warning
    message: Files are made writable by every user.
    metadata: {cwe: CWE-732}
    pattern: '\bchmod[\s=]+(-\w+\s+)*(0?(777|666)|(a|o|ugo)\+r?wx?)\b'
    globs: *not-prose

  - id: container-socket
    severity: warning
    message: The container engine's socket is named. Whoever can use it controls the host.
    metadata: {cwe: CWE-250}
    pattern: '/run/(docker|containerd/containerd|podman/podman)\.sock'
    globs: *not-prose

  - id: privileged-container
    severity: warning
    message: A container runs privileged.
    metadata: {cwe: CWE-250}
    pattern: '\bprivileged"?\s*[:=]\s*true\b|\s--privileged(\s|$)'
    globs: *not-prose

  - id: library-search-path
    severity: info
    message: The dynamic linker is told where to find shared libraries, which an image must then hold.
    metadata: {category: runtime-dependency}
    pattern: '\bLD_(PRELOAD|LIBRARY_PATH)\b'
    globs: *not-prose

  - id: system-file
    severity: info
    message: A file of the operating system is named, which a minimal image may lack.
    metadata: {category: runtime-dependency}
    pattern: '/etc/(ssl/cert|pki/|localtime|timezone|mime\.types)|/usr/share/(zoneinfo|fonts|ca-certificates)'
    globs: *not-prose

  - id: merge-conflict
    severity: error
    message: The markers of an unresolved merge conflict are in the file.
    pattern: '^<{7} \S.*\n(.*\n)*?={7}\n(.*\n)*?>{7} \S'
    multiline: true
    globs: *not-prose
