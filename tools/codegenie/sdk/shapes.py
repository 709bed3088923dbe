"""Judges a value by its shape, since patterns cannot know every secret and a name may say nothing."""

import re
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
VERSION = re.compile(
    r"[v^~]?\d++(?:[._ux]\d++)*+(?:\.[x*])?(?:[-+~_.]?[a-z]{1,10}+\d{0,4}+(?:[._]\d++)*+|[-+]\d++){0,4}"
)
# Patterns that few words reach are left as text, so that an action does not pay to compile them.
_TOP_LEVEL = (
    "com|org|net|io|dev|app|ai|co|cloud|edu|gov|info|me|tech|goog|local|localhost|internal|lan|corp|svc|consul|test"
    "|example|invalid|uk|de|fr|nl|eu|us|ca|cn|jp|in|au|br|ch|se|ru|es|it"
)
DOMAIN = rf"(?:[a-z0-9_*-]++\.)+(?:{_TOP_LEVEL})"

_CANDIDATE = re.compile(r"<REDACTED:fingerprint=\w{8}>|\$\{?[A-Za-z_]\w*+|[\w!#%^&*+~?@.$-]{8,}+", re.ASCII)
_PIN = (
    r"(?:.*[@#]|(?:sha|v?\d[\w.-]*)-g?)?(?:[0-9a-f]{7,128}|[0-9A-F]{16,128})(?:\.tar|\.tgz|\.zip|\.gz|\+incompatible)*"
)
_PIN_NAME = (
    r"(?<![a-z])(?:sha\d*(?:sum)?|md5(?:sum)?|blake3|commit|digest|checksum|hash|rev|ref|revision|fingerprint|gpg"
    r"|recv(?:-keys?)?|tag|version)"
)
_NAMES_A_PIN = rf"(?i){_PIN_NAME}(?![a-z])"
# What stands before a commit or a digest, in the same command.
_BEFORE_A_PIN = rf"""(?ix) (?: {_PIN_NAME} (?:_\w+)? ["']?[ :=]+["']?
    | \bgit\ (?:-C\ \S+\ )?(?:checkout|reset|fetch|cherry-pick|revert|show|diff|log|merge|rebase|switch|archive)\b[^;&|\n]*
    | /(?:commits?|archive|blob|raw|tree|tarball|zipball|compare)/ | githubusercontent\.com/\S* | \w/[\w.-]+: ) \Z"""
_CHECKS_DIGESTS = r"\b(?:sha\d*|md5|b2)sum\b"
_BEFORE_A_HOST = r"://(?:[^\s/]*@)?\Z"
_INTEGRITY_HASH = r"sha(?:1|256|384|512)-[\w+/]*\Z"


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
    if re.fullmatch(r"-?\d\.\d+e[-+]\d\d", word):  # As Helm renders a large number.
        return False
    runs = _RUN.findall(word)
    if _UUID.search(word) or any(map(_HEX.fullmatch, runs)):
        return True
    if VERSION.fullmatch(word.rpartition("@")[2]) and re.search(r"\d[._]\d", word):
        return False
    if _is_jumbled(word, is_value and (len(runs) == 1 or not (word.islower() or "." in word))):
        return True
    return any(len(run) >= 8 and _is_jumbled(run, is_value and len(run) > 11) for run in runs)


def is_pinned_by(name: str, value: str) -> bool:
    """Whether a variable holds a commit or a digest, and is named so."""
    words = (
        re.sub(r"(?<=[a-z])(?=[A-Z])", "_", name)
        if all(re.fullmatch(_PIN, word) for word in value.split() or "-")
        else ""
    )
    return bool(words and re.search(_NAMES_A_PIN, words))


def _is_explained(word: str, before: str, text: str) -> bool:
    """Whether its place shows a generated word to be a commit, a digest or a host."""
    if re.fullmatch(_PIN, word) and (re.search(r"[@#]|^sha-|^v?\d+\.\d", word) or re.search(_BEFORE_A_PIN, before)):
        return True
    if re.fullmatch(_PIN, word) and re.search(_CHECKS_DIGESTS, text):
        return True
    is_host = re.fullmatch(DOMAIN, word.removeprefix("@")) or (
        "@" not in word[1:] and re.search(_BEFORE_A_HOST, before)
    )
    return bool(is_host or re.search(_INTEGRITY_HASH, before + word[:7]))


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


_NUMBERED_NAME = (
    r"(?i)(?:alpine|centos|clang|debian|dotnet|fedora|graalvm|macos|mysql|netcoreapp|netstandard|nodejs|openjdk|oauth"
    r"|postgres(?:ql)?|python|sqlite|temurin|ubuntu|windows|aarch|riscv|float|latin|bzip|level|server|worker)\d+"
)
DESCRIBES_ITSELF = (
    r"(?i)(?:^|[\W_]|(?-i:(?<=[a-z])(?=[A-Z])))(?:version|ver|tag|image|img|base|variant|release|distro|arch|platform|target"
    r"|os|host(?:name)?|addr(?:ess)?|server|service|svc|broker|backend|upstream|endpoint|ur[il]|node|seed|domain"
    r"|dir(?:ectory)?|folder|path|file(?:name)?|home|repo(?:sitory)?|registry|region|zone|namespace)(?:e?s)?(?:_?\d+)?$"
)


def looks_like_a_password(name: str, value: str) -> bool:
    """One that a person made up, as `Summer2024!`, or a generated one too short to be told in running text."""
    if not re.fullmatch(r"[A-Za-z0-9][\w!#%^&*?@$+-]{5,40}", value, re.ASCII) or re.search(DESCRIBES_ITSELF, name):
        return False
    if re.fullmatch(_NUMBERED_NAME, value) or re.fullmatch(r"[\w-]+(?:@\d+|@[a-z]+|\$[A-Z_]+|-?[*+%])", value):
        return False
    return bool(re.search(r"[!#%^&*?@$]|^[A-Za-z]{5,}\d+$", value)) or (len(value) < 8 and _is_jumbled(value, True))
