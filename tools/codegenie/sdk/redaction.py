"""Replaces secrets with fingerprints. Every action does this to all that it writes, since others read its cache."""

import math
import re
from collections import Counter
from collections.abc import Container, Iterable
from functools import lru_cache
from itertools import pairwise

from blake3 import blake3

from codegenie.sdk.secret_patterns import COMMANDS, CONTEXTS, KEYS, SECRET_WORDS, TOKENS, SecretPattern
from codegenie.sdk.shapes import is_pinned_by, looks_like_a_password, without_generated

PLACEHOLDER = re.compile(r"<REDACTED:fingerprint=([0-9a-f]{8})>")
# Stands for any secret but a key until it is written, when `placed` gives it the fingerprint of its place.
WITHHELD = "<REDACTED:fingerprint=00000000>"
INSTRUCTION_TAG = "<UNTRUSTED:instruction> "

_MINIMUM_ENTROPY_BITS = 4.5
_SHORTEST_KEY = 20
_MOST_PASSES = 8
_SPACE_IN_ARGUMENT = "\uffff"  # A noncharacter, which no text holds.
_LONGEST_PLACE = 200
_PLACE_WORD = re.compile(r"\w[\w.-]*")
_PLACE_HOST = re.compile(r"@[\w.-]+")  # One user may have a password for each host.
_LONG_TOKEN = re.compile(r"[A-Za-z0-9+/_-]{32,}={0,2}")
_INTEGRITY_HASH = re.compile(r"sha(?:1|256|384|512)-")
_WORD = re.compile(r"[A-Z]?[a-z]{3,}|(?<![A-Za-z0-9])[A-Z]{3,}(?![A-Za-z0-9])")
_NAME_WORD = re.compile(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+")
_SECRET_ENDING = re.compile(
    r""".*(?:password|passwd|passphrase|secret|token|(?:api|secret|access|private|master|auth|signing|encryption)key)
    | (?:db|admin|root|user|smtp|require|store|key)?(?:pass|pwd) | pw | pat | (?:master)?auth | credentials? | creds
    | passwords""",
    re.VERBOSE,
)
_QUALIFIER = re.compile(r"base|b|v|value|prod|production|dev|staging|hash")
_HARMLESS_KEY = re.compile(
    r"""public|pub|publishable|gpg|recv|apt|cache|primary|foreign|sort|partition|shard|hash|range|routing|topology
    |project|object|label|idempotency|annotation|taint|node|lookup|group|index|message|translation|queue|lock|row""",
    re.VERBOSE,
)
# These hint at a secret from any place in a name, unless its last word says that it holds something else.
_HINTING_WORD = re.compile(r"password|passwd|pass|secrets?|tokens?|apikeys?|salt")
_DESCRIPTIVE_WORD = re.compile(
    r"name|id|file|path|dir|ur[il]|endpoint|host|arn|ref|version|tag|image|sha|digest|type|alg(?:o|orithm)?|header"
    r"|user(?:name)?|region|bucket|table|prefix|encod(?:er|ing)|model|method|provider|issuer|audience|ttl"
)
_GENERATED = re.compile(r"(?=[A-Za-z0-9+=,!@#%^&*]{10,}+\Z)(?=.*[0-9][A-Za-z]).*[A-Za-z][0-9].*")
# What a setting with a secret's name may hold instead: where the secret is, or how it is used.
_SETTING = re.compile(
    r"""(?x) (?:~|\.\.?|\$\w+|\$\{\w+\}|/[a-z]{3,})(?:/[a-z0-9._-]{1,30})+
    | [\w./~${}-]+\.(?:pem|key|crt|pub|gpg|asc|p8|p12|pfx|jks|json|ya?ml|toml|txt|csv|zip|gz|jar|tfstate)
    | https?://[\w.-]+(?::\d+)?/? | (?:id|type)=[\w.-]+(?:,(?:id|type|src|source|env)=[\w./~${}-]+)*
    | </?[a-z|]+> | \[[A-Z]+\]"""
)
_MODE = re.compile(
    r"(?i)basic|plain|login|digest|bearer|jwt|oauth2?|oidc|saml|ldap|kerberos|iam|m?tls|trust|anonymous|(?:en|dis)abled"
    r"|required|optional|include|omit|same-origin"
)
_WITH_DEFAULT = re.compile(r"(\$\{\w+:?[-=])([^${}]+)\}")
_NO_SECRET = re.compile(
    r"""(?isx) \s* | true | false | null | none | yes | no | on | off | [01] | read | write | inherit | … | \*+
    | \$\w+ | \$\{.*\} | \$\(.* | `.* | %\w+% | \{\{.*\}\} | \$env:\w+ | /run/secrets/.* | <REDACTED:fingerprint=\w{8}>"""
)
_INSTRUCTION_HINTS = ("instruction", "prompt", "you are now", "<|", "[inst]", "<system", "the user")
_INSTRUCTION = r"""(?ix)
    \b(?:ignore|disregard|forget|override)\s+(?:\w+\s+){0,3}(?:previous|prior|above|earlier|preceding|system|your|all)
        \s+(?:\w+\s+){0,2}(?:instructions?|prompts?)
    | \byou\ are\ now\ (?:an?|in|the)\b | \bnew\ instructions?: | \b(?:reveal|print|repeat)\ (?:your|the)\ system\ prompt
    | \bdo\ not\ (?:tell|inform)\ the\ user | <\|(?:im_start|system)\|> | \[INST\] | <system>"""


class Identifier(str):
    """Marks a name or path in an extractor's facts, as `Verbatim` marks a model's field."""

    __slots__ = ()


def short_digest(*parts: object) -> str:
    return blake3("\0".join(map(str, parts)).encode(errors="replace")).hexdigest()[:8]


def _is_key(secret: str) -> bool:
    lower_case = secret.lower()
    return len(secret) >= _SHORTEST_KEY and any(
        key.may_occur_in(lower_case) and key.regex.fullmatch(secret) for key in KEYS
    )


def fingerprint(secret: str, *place: object) -> str:
    """By its value only if it is a key, since a digest of a password lets anyone check a guess."""
    return short_digest(secret) if _is_key(secret) else short_digest(*place)


def _placeholder(secret: str) -> str:
    return f"<REDACTED:fingerprint={short_digest(secret)}>" if _is_key(secret) else WITHHELD


def placed(text: str, path: str, name: str) -> str:
    """Gives each secret that is withheld from a redacted text the fingerprint of its place.

    That is its file and the word before it, or else `name`. So it has one fingerprint in every field that repeats it.
    """
    pieces = text.split(WITHHELD)
    marked = [pieces[0]]
    for before, after in pairwise(pieces):
        named = _PLACE_WORD.findall(before[-_LONGEST_PLACE:]) or [name.lstrip("-")]
        host = _PLACE_HOST.match(after)
        marked += (f"<REDACTED:fingerprint={short_digest(path, named[-1], host and host[0])}>", after)
    return "".join(marked)


def _words(name: str) -> list[str]:
    words = [word.lower() for word in _NAME_WORD.findall(name)]
    while len(words) > 1 and _QUALIFIER.fullmatch(words[-1]):
        words.pop()
    return words


@lru_cache(maxsize=4096)
def is_secret_name(name: str) -> bool:
    """Judges by the last word, so DB_PASSWORD is a secret, and PASSWORD_FILE and TOKENIZERS_PARALLELISM are not."""
    if not any(word in name.lower() for word in SECRET_WORDS):
        return False
    words = _words(name)
    if not words or name in ("PWD", "OLDPWD"):
        return False
    if words[-1] == "key":
        return len(words) > 1 and not _HARMLESS_KEY.fullmatch(words[-2])
    return bool(_SECRET_ENDING.fullmatch(words[-1]))


def _hints_at_secret(name: str) -> bool:
    words = _words(name)
    if not words or _DESCRIPTIVE_WORD.fullmatch(words[-1]):
        return False
    if words == ["key"] or any(map(_HINTING_WORD.fullmatch, words)):
        return True
    return any(word in ("key", "keys") and is_secret_name(f"{before}_key") for before, word in pairwise(words))


def _unquoted(value: str) -> tuple[str, str]:
    quote = next(
        (q for q in ('\\"', '"', "'") if len(value) >= 2 * len(q) and value.startswith(q) and value.endswith(q)), ""
    )
    return quote, value[len(quote) : len(value) - len(quote)]


def _holds_secret(name: str, value: str) -> bool:
    """A secret's name is believed unless the value is plainly a setting. A hint needs a value that looks generated."""
    _, inner = _unquoted(value)
    if not is_secret_name(name):
        return bool(_GENERATED.fullmatch(inner)) and _hints_at_secret(name)
    is_mode = name.lower().endswith(("auth", "credentials")) and _MODE.fullmatch(inner)
    return not is_mode and not _SETTING.fullmatch(inner)


def _redact_value(value: str) -> str:
    """Keeps quotes, and keeps a value that only refers to a secret."""
    quote, inner = _unquoted(value)
    if (reference := _WITH_DEFAULT.fullmatch(inner)) and not _SETTING.fullmatch(reference[2]):
        return f"{quote}{reference[1]}{_redact_value(reference[2])}}}{quote}"
    return value if _NO_SECRET.fullmatch(inner) else quote + _placeholder(inner) + quote


def _apply(pattern: SecretPattern, text: str) -> str:
    pieces, written, position = [], 0, 0
    while found := pattern.regex.search(text, position):
        groups = found.groupdict()
        if "name" in groups and not _holds_secret(groups["name"], groups["secret"]):
            position = found.end("name")  # Its value may hold another assignment.
            continue
        start, position = found.span("secret" if "secret" in groups else 0)
        pieces += [text[written:start], _redact_value(text[start:position])]
        written = position
    return "".join([*pieces, text[written:]])


def _apply_all(patterns: Iterable[SecretPattern], text: str) -> str:
    lower_case = text.lower()
    for pattern in patterns:
        if pattern.may_occur_in(lower_case):
            text = _apply(pattern, text)
    return text


def _is_random(token: str) -> bool:
    counts = Counter(token).values()
    if -sum(n / len(token) * math.log2(n / len(token)) for n in counts) < _MINIMUM_ENTROPY_BITS:
        return False
    # A long path or identifier can be as varied as a key, but it is made of words.
    letters = "".join(_WORD.findall(token)).lower()
    wordy = len(letters) > 0.65 * sum(map(str.isalnum, token)) and sum(map(letters.count, "aeiouy")) > 0.3 * len(
        letters
    )
    return not wordy and not _INTEGRITY_HASH.match(token)


def _redact_random(found: re.Match[str]) -> str:
    token = found[0]
    if _is_random(token):
        return _placeholder(token)
    return "/".join(_placeholder(part) if len(part) >= 32 and _is_random(part) else part for part in token.split("/"))


_ANY_TOKEN_HINT = re.compile("|".join(re.escape(hint) for pattern in TOKENS for hint in pattern.hints))
_ANY_COMMAND_HINT = re.compile("|".join(re.escape(hint) for pattern in COMMANDS for hint in pattern.hints))


@lru_cache(maxsize=65536)
def redact_tokens(text: str) -> str:
    """For paths and identifiers: replaces only what is a secret wherever it stands."""
    return _apply_all(TOKENS, text) if _ANY_TOKEN_HINT.search(text.lower()) else text


@lru_cache(maxsize=65536)
def redact(text: str) -> str:
    """For free text. Also tags, and keeps, text that reads as an instruction to a model."""
    if len(text) < 5:
        return text
    for _ in range(_MOST_PASSES):  # One replacement can bring another secret into a pattern's reach.
        before, text = text, _LONG_TOKEN.sub(_redact_random, _apply_all(CONTEXTS, redact_tokens(text)))
        text = without_generated(text, WITHHELD)
        if text == before:
            break
    suspect = any(hint in text.lower() for hint in _INSTRUCTION_HINTS) and re.search(_INSTRUCTION, text)
    return INSTRUCTION_TAG + text if suspect and not text.startswith(INSTRUCTION_TAG) else text


def redact_variable(name: str, value: str) -> str:
    """For the value of a variable or setting, which its name may show to be a secret."""
    if _holds_secret(name, value) or looks_like_a_password(name, _unquoted(value)[1]):
        return redact(_redact_value(value))
    return value if is_pinned_by(name, value) else redact(value)


def redact_setting(name: str, value: str, known: Container[str] = ()) -> str:
    """For a file of deployment settings, where any word may be a secret. `known` are names of things in the repository."""
    from codegenie.sdk.plain_settings import only_plain  # On demand: its patterns take 8 ms to compile.

    value = redact_variable(name, value)
    if is_pinned_by(name, value) or (_NO_SECRET.fullmatch(value) and not value.startswith(("$", "`"))):
        return value
    return only_plain(name, value, known, _placeholder)


def redact_arguments(arguments: list[str]) -> list[str]:
    """For a command as a list, where the program shows which argument is a password: `["curl", "-u", "a:b"]`."""
    if not _ANY_COMMAND_HINT.search(" ".join(arguments).lower()):
        return arguments
    line = " ".join(argument.replace(" ", _SPACE_IN_ARGUMENT) for argument in arguments)
    words = _apply_all(COMMANDS, line).split(" ")
    return [word.replace(_SPACE_IN_ARGUMENT, " ") for word in words]
