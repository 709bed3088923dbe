"""Replaces secrets with fingerprints. Every action does this to all that it writes, since others read its cache."""

import math
import re
from collections import Counter
from collections.abc import Iterable
from functools import lru_cache

from blake3 import blake3

from codegenie.sdk.secret_patterns import CONTEXTS, SECRET_WORDS, TOKENS, SecretPattern

PLACEHOLDER = re.compile(r"<REDACTED:fingerprint=([0-9a-f]{8})>")
INSTRUCTION_TAG = "<UNTRUSTED:instruction> "

_MINIMUM_ENTROPY_BITS = 4.5
_MOST_PASSES = 8
_LONG_TOKEN = re.compile(r"[A-Za-z0-9+/_-]{32,}={0,2}")
_INTEGRITY_HASH = re.compile(r"sha(?:1|256|384|512)-")
_WORD = re.compile(r"[A-Z]?[a-z]{3,}|(?<![A-Za-z0-9])[A-Z]{3,}(?![A-Za-z0-9])")
_NAME_WORD = re.compile(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+")
_SECRET_ENDINGS = (
    "password",
    "passwd",
    "passphrase",
    "secret",
    "token",
    "apikey",
    "secretkey",
    "accesskey",
    "privatekey",
)
_SECRET_LAST_WORDS = {"pass", "pwd", "pw", "pat", "auth", "credential", "credentials", "requirepass", "passwords"}
_HARMLESS_KEYS = {
    "public",
    "pub",
    "gpg",
    "cache",
    "primary",
    "foreign",
    "sort",
    "partition",
    "hash",
    "range",
    "routing",
    "topology",
    "project",
    "object",
    "publishable",
    "label",
    "idempotency",
    "recv",
    "apt",
}
_NO_SECRET = re.compile(
    r"""(?isx) \s* | true | false | null | none | yes | no | on | off | [01] | read | write | inherit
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


def fingerprint(secret: str) -> str:
    return blake3(secret.encode(errors="replace")).hexdigest()[:8]


def _placeholder(secret: str) -> str:
    return f"<REDACTED:fingerprint={fingerprint(secret)}>"


@lru_cache(maxsize=4096)
def is_secret_name(name: str) -> bool:
    """Judges by the last word, so DB_PASSWORD is a secret, and PASSWORD_FILE and TOKENIZERS_PARALLELISM are not."""
    if not any(word in name.lower() for word in SECRET_WORDS):
        return False
    words = [word.lower() for word in _NAME_WORD.findall(name)]
    while len(words) > 1 and words[-1] in ("base", "b", "value", "prod", "production", "dev", "staging", "hash"):
        words.pop()
    if not words or name in ("PWD", "OLDPWD"):
        return False
    if words[-1] == "key":
        return len(words) > 1 and words[-2] not in _HARMLESS_KEYS
    return words[-1].endswith(_SECRET_ENDINGS) or words[-1] in _SECRET_LAST_WORDS


def _redact_value(value: str) -> str:
    """Keeps quotes, and keeps a value that only refers to a secret."""
    quote = next(
        (q for q in ('\\"', '"', "'") if len(value) >= 2 * len(q) and value.startswith(q) and value.endswith(q)), ""
    )
    inner = value[len(quote) : len(value) - len(quote)]
    return value if _NO_SECRET.fullmatch(inner) else quote + _placeholder(inner) + quote


def _apply(pattern: SecretPattern, text: str) -> str:
    pieces, written, position = [], 0, 0
    while found := pattern.regex.search(text, position):
        groups = found.groupdict()
        if "name" in groups and not is_secret_name(groups["name"]):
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
        if text == before:
            break
    suspect = any(hint in text.lower() for hint in _INSTRUCTION_HINTS) and re.search(_INSTRUCTION, text)
    return INSTRUCTION_TAG + text if suspect and not text.startswith(INSTRUCTION_TAG) else text


def redact_variable(name: str, value: str) -> str:
    """For the value of a variable or setting, which its name may show to be a secret."""
    return redact(_redact_value(value) if is_secret_name(name) else value)
