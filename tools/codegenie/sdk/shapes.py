"""Judges a value by its shape, since patterns cannot know every secret and a name may say nothing."""

import re
from collections.abc import Callable, Container
from functools import lru_cache

# The pairs of letters that make up 95% of those in English words and in the names of programs.
_FOLLOWERS = """a:bcdfgiklmnprstuvwxyz b:abcegijloprsuxy c:acehiklmoprstu d:abdegiklorstuy e:abcdefgiklmnopqrstvwxy
f:aefilorstu g:aehilnorsu h:aeiortu i:abcdefglmnoprstvxz j:aeosu k:aeisu l:acdeilopstuy m:abdeilmopsuy
n:acdefgiklnopstuvy o:abcdefgiklmnoprstuvwx p:acehilmoprstuy q:lu r:acdefgiklmnoprstuvy s:acdeghiklmopqstuwy
t:abcdefhilmnoprstuwy u:abcdefgilmnprstx v:aeio w:aehinors x:ceimpt y:aeimnopst z:aei"""
_USUAL_PAIRS = frozenset(entry[0] + letter for entry in _FOLLOWERS.split() for letter in entry[2:])
_NUMERONYM = re.compile(
    r"(?i)-X(?:m[xsn]|ss)\d+[kmg]|G1GC|(?:%[a-z]T?-?){2,}|e2e|k[0389][sd]|[il]1[08]n|a11y|w3c|p2p|(?:log|neo|slf)4j|(?<![a-z0-9])(?:[a-z]\d{1,2}[a-z]{0,2})(?![a-z0-9])(?=\.)"
    r"|x86|(?:x|amd|arm|aarch|ppc|base|u?int|win)(?:32|64)(?:le|v\d)?|(?<![a-z])v\d(?:alpha|beta)\d|(?:sha|utf|cp|py)\d{1,3}"
)
# By the kinds of character in a word (lower case, upper case, digits, symbols), how many oddities make it generated,
# and what share of its length they must be. Abbreviations are odd too, so with fewer kinds it takes more.
_ODD = ((6, 0.45), (4, 0.33), (3, 0.22))
_ODD_FOR_A_VALUE = ((4, 0.36), (3, 0.22), (2, 0.16))
_BEFORE_A_VALUE = re.compile(r"""(?:^|=|(?<!\S)--?\w[\w.-]*+ |: )["']?\Z""")
_RUN = re.compile(r"[A-Za-z0-9]+")
_HEX = re.compile(r"(?=.*\d)(?:(?=.*[a-f])[0-9a-f]{8,}|(?=.*[A-F])[0-9A-F]{8,})")
_UUID = re.compile(r"(?i)[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}")
_VERSION = re.compile(
    r"[v^~]?\d++(?:[._ux]\d++)*+(?:\.[x*])?(?:[-+~_.]?[a-z]{1,10}+\d{0,4}+(?:[._]\d++)*+|[-+]\d++){0,4}"
)
_TOP_LEVEL = (
    "com|org|net|io|dev|app|ai|co|cloud|edu|gov|info|me|tech|goog|local|localhost|internal|lan|corp|svc|consul|test"
    "|example|invalid|uk|de|fr|nl|eu|us|ca|cn|jp|in|au|br|ch|se|ru|es|it"
)
_DOMAIN = re.compile(rf"(?:[a-z0-9_*-]++\.)+(?:{_TOP_LEVEL})")

_CANDIDATE = re.compile(r"<REDACTED:fingerprint=\w{8}>|\$\{?[A-Za-z_]\w*+|[\w!#%^&*+~?@.$-]{8,}+", re.ASCII)
_PIN = re.compile(
    r"(?:.*[@#]|(?:sha|v?\d[\w.-]*)-g?)?(?:[0-9a-f]{7,128}|[0-9A-F]{16,128})(?:\.tar|\.tgz|\.zip|\.gz|\+incompatible)*"
)
_PIN_NAME = (
    r"(?<![a-z])(?:sha\d*(?:sum)?|md5(?:sum)?|blake3|commit|digest|checksum|hash|rev|ref|revision|fingerprint|gpg"
    r"|recv(?:-keys?)?|tag|version)"
)
_NAMES_A_PIN = re.compile(rf"(?i){_PIN_NAME}(?![a-z])")
# What stands before a commit or a digest, in the same command.
_BEFORE_A_PIN = re.compile(
    rf"""(?ix) (?: {_PIN_NAME} (?:_\w+)? ["']?[ :=]+["']?
    | \bgit\ (?:-C\ \S+\ )?(?:checkout|reset|fetch|cherry-pick|revert|show|diff|log|merge|rebase|switch|archive)\b[^;&|\n]*
    | /(?:commits?|archive|blob|raw|tree|tarball|zipball|compare)/ | githubusercontent\.com/\S* | \w/[\w.-]+: ) \Z"""
)
_CHECKS_DIGESTS = re.compile(r"\b(?:sha\d*|md5|b2)sum\b")
_BEFORE_A_HOST = re.compile(r"://(?:[^\s/]*@)?\Z")
_INTEGRITY_HASH = re.compile(r"sha(?:1|256|384|512)-[\w+/]*\Z")


def _oddities(run: str) -> int:
    """How often a run of letters and digits does what words do not."""
    changes = len(re.findall(r"(?<=\d)[A-Za-z]|(?<=[A-Za-z])\d(?=\d*[A-Za-z])|(?<=[a-z])[A-Z](?![a-z]{2})", run))
    pieces = [piece.lower() for piece in re.findall(r"[A-Z]+[a-z]?(?![a-z]{2})|[A-Z]?[a-z]+|[A-Z]+(?=[A-Z])", run)]
    pairs = sum(piece[n : n + 2] not in _USUAL_PAIRS for piece in pieces for n in range(len(piece) - 1))
    return changes + pairs + len(re.findall(r"[A-Z]{2}[a-z](?![a-z]{2})|(?<=[A-Za-z])\d{3}", run))


def _is_jumbled(text: str, is_value: bool) -> bool:
    text = _NUMERONYM.sub(" ", text)
    runs = _RUN.findall(text)
    letters, symbols = "".join(runs), len(re.findall(r"[!#%^&*?$]+(?=\w)", text[1:]))
    oddities = sum(map(_oddities, runs)) + symbols
    kinds = sum(bool(re.search(kind, letters)) for kind in ("[a-z]", "(?<=.)[A-Z]", r"\d(?=.*[A-Za-z])"))
    least, share = (_ODD_FOR_A_VALUE if is_value else _ODD)[min(max(kinds + bool(symbols), 1), 3) - 1]
    return oddities >= least and oddities >= share * len(letters)


@lru_cache(maxsize=65536)
def looks_generated(word: str, is_value: bool) -> bool:
    """What a flag or a name is given is judged more strictly than a word that may name a package or a file."""
    runs = _RUN.findall(word)
    if _UUID.search(word) or any(map(_HEX.fullmatch, runs)):
        return True
    if _VERSION.fullmatch(word.rpartition("@")[2]) and re.search(r"\d[._]\d", word):
        return False
    if _is_jumbled(word, is_value and (len(runs) == 1 or not (word.islower() or "." in word))):
        return True
    return any(len(run) >= 8 and _is_jumbled(run, is_value and len(run) > 11) for run in runs)


def is_pinned_by(name: str, value: str) -> bool:
    """Whether a variable holds a commit or a digest, and is named so."""
    words = re.sub(r"(?<=[a-z])(?=[A-Z])", "_", name) if all(map(_PIN.fullmatch, value.split() or "-")) else ""
    return bool(words and _NAMES_A_PIN.search(words))


def _is_explained(word: str, before: str, text: str) -> bool:
    """Whether its place shows a generated word to be a commit, a digest or a host."""
    if _PIN.fullmatch(word) and (re.search(r"[@#]|^sha-|^v?\d+\.\d", word) or _BEFORE_A_PIN.search(before)):
        return True
    if _PIN.fullmatch(word) and _CHECKS_DIGESTS.search(text):
        return True
    is_host = _DOMAIN.fullmatch(word.removeprefix("@")) or ("@" not in word[1:] and _BEFORE_A_HOST.search(before))
    return bool(is_host or _INTEGRITY_HASH.search(before + word[:7]))


def without_generated(text: str, placeholder: str) -> str:
    """Replaces each word that looks generated, whatever name or flag it has."""

    def judged(found: re.Match[str]) -> str:
        word = found[0]
        is_reference = word[0] == "<" or (word[0] == "$" and (word.isupper() or word[1] == "{"))
        if is_reference or not looks_generated(word, is_value=True):
            return word
        before = text[max(0, found.start() - 150) : found.start()]
        is_value = bool(_BEFORE_A_VALUE.search(before)) and text[found.end() : found.end() + 1] not in ("/", "=", "(")
        return placeholder if looks_generated(word, is_value) and not _is_explained(word, before, text) else word

    return _CANDIDATE.sub(judged, text)


_NUMBERED_NAME = re.compile(
    r"(?i)(?:alpine|centos|clang|debian|dotnet|fedora|graalvm|macos|mysql|netcoreapp|netstandard|nodejs|openjdk|oauth"
    r"|postgres(?:ql)?|python|sqlite|temurin|ubuntu|windows|aarch|riscv|float|latin|bzip|level|server|worker)\d+"
)
_DESCRIBES_ITSELF = re.compile(
    r"(?i)(?:^|[\W_]|(?-i:(?<=[a-z])(?=[A-Z])))(?:version|ver|tag|image|img|base|variant|release|distro|arch|platform|target"
    r"|os|host(?:name)?|addr(?:ess)?|server|service|svc|broker|backend|upstream|endpoint|ur[il]|node|seed|domain"
    r"|dir(?:ectory)?|folder|path|file(?:name)?|home|repo(?:sitory)?|registry|region|zone|namespace)(?:e?s)?(?:_?\d+)?$"
)


def looks_like_a_password(name: str, value: str) -> bool:
    """One that a person made up, as `Summer2024!`, or a generated one too short to be told in running text."""
    if not re.fullmatch(r"[A-Za-z0-9][\w!#%^&*?@$+-]{5,40}", value, re.ASCII) or _DESCRIBES_ITSELF.search(name):
        return False
    if _NUMBERED_NAME.fullmatch(value) or re.fullmatch(r"[\w-]+(?:@\d+|@[a-z]+|\$[A-Z_]+|-?[*+%])", value):
        return False
    return bool(re.search(r"[!#%^&*?@$]|^[A-Za-z]{5,}\d+$", value)) or (len(value) < 8 and _is_jumbled(value, True))


_USUAL = re.compile(
    r"""(?ix) true|false|yes|no|y|n|on|off|none|null|nil|(?:en|dis)abled?|auto|default|all|any|always|never|required?|optional
    | trace|debug|verbose|info|notice|warn(?:ing)?|error|fatal|critical|silent|quiet | json|text|plain(?:text)?|yaml|xml|logfmt
    | pretty|console|stdout|stderr|syslog|file|memory|local|remote|internal|external|public|private|strict|lax|prefer|allow|deny
    | (?:second|minute|hour|day)s? | prod(?:uction)?|dev(?:elopment)?|stag(?:e|ing)|test(?:ing)?|qa|uat|sandbox|preview|canary|stable|latest|release|main|master
    | https?|http2|tcp|udp|grpc|tls|ssl|starttls|smtp|otlp|basic|bearer|jwt|oauth2?|oidc|saml|ldap|trust|md5|scram-sha-256
    | verify-(?:ca|full)|gzip|zstd|snappy|lz4|utf-?8|utf8mb4|utc|gmt|localhost|linux|amd64|arm64|noninteractive|development
    | postgres(?:ql)?|mysql|mariadb|sqlite3?|redis|mongo(?:db)?|kafka|rabbitmq|s3|gcs|aws|gcp|azure|docker|kubernetes|nginx
    | prometheus|jaeger|zipkin|standalone|single-node|cluster|primary|replica|standard|small|medium|large|gp[23]|cumulative|delta
    | IfNotPresent|ClusterIP|NodePort|LoadBalancer|RollingUpdate|Recreate|Read(?:Write|Only)(?:Once|Many)|Prefix|Exact|OnFailure
    | (?:af|ap|ca|eu|me|sa|us|il|cn)(?:-gov)?-[a-z]{4,9}-\d[a-f]? | (?:us|europe|asia|australia|\w+america)-[a-z]{4,9}\d+(?:-[a-f])?
    | (?:east|west|north|south|central){1,2}(?:us|europe|asia|india)\d? | (?:db\.|cache\.)?[a-z]\d[a-z]{0,3}\.(?:\d*x?large|nano|micro|small|medium)
    | (?-i: [a-z]{2}(?:[_-][A-Z]{2})?(?:\.(?i:utf-?8))? | C\.UTF-8 )"""
)
_QUANTITY = re.compile(
    r"(?i)[-+]?\d{1,12}(?:\.\d+)?(?:[kmgtp]i?b?|b|%)?|(?:pt?)?(?:\d+(?:\.\d+)?(?:[nuµm]?s|min|[mhdwy]))+|[*\d][*\d/:-]{0,18}"
)
_REFERENCE = re.compile(
    r"<REDACTED:fingerprint=\w{8}>|\$\{\{.*?\}\}|\{\{.*?\}\}|\$\{[^{}:=-]*+(?::?\?[^{}]*+)?\}|\$\([\w.-]++\)|\$[A-Z_][A-Z0-9_]*+\b"
)
_WITH_DEFAULT = re.compile(r"\$\{[\w.-]+?(?::?[-=]|:)([^{}]*+)\}")
_NAME = r"[\w.*{}@%~+-]"
_PLACE = re.compile(
    rf"""(?x) (?:[A-Za-z][\w+.:-]*:)?// (?:[^\s/@]*@)? [\w.\[\]:${{}}-]* (?:/[^\s]*)?
    | (?:[A-Za-z]:\\|/|\.\.?/|~/) (?:{_NAME}|[/\\:])* | \.\.? | {_NAME}+ (?:/{_NAME}*)+ (?::[\w.-]+)? (?:@sha256:[0-9a-f]+)?
    | [\w.-]+\.(?:pem|key|crt|json|ya?ml|toml|txt|conf|cfg|ini|log|sock|db|sql|sqlite3?|jar|js|py|sh|xml|html|properties|env)
    | (?:[\w.+-]+@)?{_DOMAIN.pattern}\.? | (?:[a-z0-9_.-]*|\[[0-9a-f:]*\]):\d{{1,5}} | [a-z][a-z0-9._-]*:(?:v?\d+\.[\w.-]+|latest|stable|alpine|slim)
    | (?:[a-z0-9-]+\.)+[a-z]{{2,4}} | (?:[a-z]{{2,8}}|[<>]=?)\d+(?:\.\d+)+
    | \d{{1,3}}(?:\.\d{{1,3}}){{3}}(?:/\d+)? | (?=.*::)[0-9a-f:]+ | arn:aws[\w-]*:\S+ | (?:[a-z]+\.){{2,}}[A-Z]\w+"""
)
_FLAG = re.compile(r"--?[A-Za-z][\w.:+-]*")
_SETTING_NAME = re.compile(r"-{0,2}[A-Za-z][\w.:+-]{2,}")
_SEPARATOR = re.compile(r"(\{\{.*?\}\}|\$\{[^{}]*\})|([\s,;]+|[?&](?=[\w.-]+=))")


def _is_plain(name: str, value: str, known: Container[str]) -> bool:
    if default := _WITH_DEFAULT.fullmatch(value):
        return _is_plain(name, default[1], known)
    if _REFERENCE.search(value):  # What stands beside a reference has a shape only together with it.
        rest = _REFERENCE.sub("", value)
        return len(rest) < 5 or any(_is_plain(name, _REFERENCE.sub(part, value), known) for part in ("1", "a.com"))
    if not value or value in known or (value.partition(".")[0] in known and re.fullmatch(r"[a-z0-9.-]+", value)):
        return True
    if _USUAL.fullmatch(value) or _QUANTITY.fullmatch(value):
        return True
    if (
        _PLACE.fullmatch(value)
        or _FLAG.fullmatch(value)
        or (_VERSION.fullmatch(value) and re.search(r"^v|\.|^\d+(?:-[a-z]+|u\d+)$", value))
    ):
        return True
    return bool(_DESCRIBES_ITSELF.search(name) and re.fullmatch(r"[\w.:/@+-]+", value))


def only_plain(name: str, value: str, known: Container[str], withhold: Callable[[str], str]) -> str:
    """Keeps of a setting's value what is plainly no secret. `known` are the names of things in the repository."""
    items, separators = [""], []
    for number, piece in enumerate(_SEPARATOR.split(value)):
        if number % 3 == 2 and piece:
            items.append("")
            separators.append(piece)
        else:
            items[-1] += piece or ""
    judged = []
    for item in items:
        key, equals, rest = item.partition("=")
        if equals and rest.strip("=") and _SETTING_NAME.fullmatch(key):
            judged.append(item if _is_plain(key, rest.strip("\"'"), known) else f"{key}={withhold(rest)}")
        elif _is_plain(name, item.strip("\"'"), known):
            judged.append(item)
        else:
            return withhold(value)  # It may be one word of a passphrase.
    return "".join(item + separator for item, separator in zip(judged, [*separators, ""], strict=True))
