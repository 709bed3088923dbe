"""What secrets look like. In each pattern the group `secret`, or else the whole match, is the secret."""

import re
from functools import cached_property


class SecretPattern:
    """A regex behind cheap hints, so that most text costs no compiling and no search."""

    def __init__(self, name: str, hints: tuple[str, ...], source: str) -> None:
        self.name, self.hints, self.source = name, hints, source

    @cached_property
    def regex(self) -> re.Pattern[str]:
        return re.compile(self.source)

    def may_occur_in(self, lower_case_text: str) -> bool:
        return any(hint in lower_case_text for hint in self.hints)


_VALUE = r"""(?P<secret>\\"[^"\n]*?\\"|"(?:[^"\\\n]|\\.)*+"|'[^'\n]*+'|\$\{\{.*?\}\}|\{\{.*?\}\}|[^\s"';&|]{1,4096}+)"""
_ARGUMENTS = r"(?:[ \t]++[^\s;&|]++){0,20}?[ \t]++"
_COMMAND = r"(?<![\w.:-])"
_NAME = r"(?<![\w.-])(?P<name>[\w.-]{1,100}+)"
SECRET_WORDS = ("pass", "pwd", "secret", "token", "key", "cred", "auth", "_pat", "_pw", "salt")

# Of a known form, long and random. No guess can be checked against these, so they are fingerprinted by their value.
KEYS = (
    SecretPattern(
        "private_key",
        ("private key",),
        r"(?s)-----BEGIN [A-Z0-9 ]{0,30}PRIVATE KEY(?: BLOCK)?-----.*?(?:-----END [A-Z0-9 ]{0,40}-----|\Z)",
    ),
    SecretPattern("aws", ("akia", "asia", "abia", "acca"), r"(?:AKIA|ASIA|ABIA|ACCA)[A-Z0-9]{16}(?![A-Z0-9])"),
    SecretPattern(
        "github",
        ("ghp_", "gho_", "ghu_", "ghs_", "ghr_", "github_pat_"),
        r"gh[pousr]_[A-Za-z0-9]{30,}|github_pat_\w{22,}",
    ),
    SecretPattern("gitlab", ("glpat-",), r"glpat-[\w-]{20,}"),
    SecretPattern("npm", ("npm_",), r"npm_[A-Za-z0-9]{36,}"),
    SecretPattern("pypi", ("pypi-ag",), r"pypi-Ag[\w-]{30,}"),
    SecretPattern("model_api", ("sk-ant-", "sk-proj-"), r"\bsk-(?:ant|proj)-[\w-]{20,}"),
    SecretPattern("slack", ("xox",), r"xox[abeprs]-[\w-]{10,}"),
    SecretPattern("slack_webhook", ("hooks.slack",), r"hooks\.slack\.com/services/(?P<secret>[\w/]{20,})"),
    SecretPattern("stripe", ("k_live_",), r"[sr]k_live_[A-Za-z0-9]{16,}"),
    SecretPattern("hugging_face", ("hf_",), r"\bhf_[A-Za-z0-9]{34}\b"),
    SecretPattern("docker_hub", ("dckr_pat_",), r"dckr_pat_[\w-]{20,}"),
    SecretPattern(
        "discord_webhook", ("/api/webhooks/",), r"discord(?:app)?\.com/api/webhooks/\d+/(?P<secret>[\w-]{20,})"
    ),
    SecretPattern("google", ("aiza",), r"AIza[\w-]{35}"),
    SecretPattern("jwt", ("eyj",), r"(?<![\w-])eyJ[\w-]{8,}+\.[\w-]{8,}+\.[\w-]*+"),
)

# Recognizable wherever they stand, so paths and identifiers are searched for them too.
TOKENS = (
    *KEYS,
    SecretPattern(
        "url_password",
        ("@",),
        r"""://[^\s/:"<>]*+:(?P<secret>(?!\d+/)[^\s"<>/]+|(?!\d+/)[^\s"<>@]{1,100})@(?=[\w\[$%{])""",
    ),
    SecretPattern(
        "url_token",
        ("@",),
        r"https?://(?P<secret>(?=[\w.~-]*\d)[\w.~-]{16,}+|(?=\w*\d[A-Za-z])\w{10,}+)(?::x-oauth-basic|:)?@",
    ),
    SecretPattern(
        "url_parameter",
        ("?",),
        r"""[?&](?P<name>(?i:[\w.-]{0,40}(?:pass|pwd|secret|token|key|credential|auth)\w{0,8}))=(?P<secret>[^\s&#"'<>\\]++)""",
    ),
    SecretPattern(
        "url_signature",
        ("sig=", "signature=", "key="),
        r"""(?i)[?&](?:sig|key|[\w-]{0,20}signature)=(?P<secret>[^\s&#"'<>\\]{8,}+)""",
    ),
)

# Passwords on the command lines of common programs.
COMMANDS = (
    SecretPattern(
        "user_flag",
        ("curl", "wget", "http -", "https -"),
        rf"""\b(?:(?:curl|wget){_ARGUMENTS}(?:-[a-zA-Z]{{0,5}}[uU]|--(?:proxy-)?user)|https?{_ARGUMENTS}-a)"""
        r"""[ =]?["']?[^\s:"']*+:(?P<secret>[^\s"']++)""",
    ),
    SecretPattern("attached_password", ("mysql", "mariadb"), rf"\b(?:mysql|mariadb)\w*+{_ARGUMENTS}-p{_VALUE}"),
    SecretPattern(
        "password_flag",
        ("login", "sshpass", "twine", "mongo"),
        rf"(?:\b(?:login|sshpass|twine upload)|{_COMMAND}mongo(?:sh|dump|restore|import|export)?(?=.{{0,200}} -u))"
        rf"{_ARGUMENTS}-p[ =]*+(?!-){_VALUE}",
    ),
    SecretPattern(
        "capital_flag",
        ("sqlcmd", "bcp ", "zip ", "mosquitto_", "ssh-keygen"),
        rf"\b(?:(?:sqlcmd|bcp|(?:un)?zip|mosquitto_[ps]ub){_ARGUMENTS}-P|ssh-keygen{_ARGUMENTS}-[NP])[ ]*+(?!-){_VALUE}",
    ),
    SecretPattern(
        "positional_password",
        ("htpasswd", "rabbitmqctl", "mysqladmin", "vault login", "machine "),
        r"\b(?:htpasswd(?= (?:-\w++ )*?-\w*b)(?: -\w++(?: \d++)?)++(?: [^\s;&|<>]++(?= (?:[^\s;&|<>]|<REDACTED))){1,2}+"
        r"|rabbitmqctl (?:add_user|change_password) \S++|vault login(?! \w++=)"
        rf"|(?:mysqladmin|machine(?= \S++ login )){_ARGUMENTS}password) (?![-<>]){_VALUE}",
    ),
    SecretPattern("openssl_password", ("pass:",), rf"""(?<!\S)-pass(?:in|out|word)?[ ]++["']?pass:{_VALUE}"""),
    SecretPattern("redis_password", ("redis-cli",), rf"\bredis-cli{_ARGUMENTS}-a[ ]++{_VALUE}"),
)

# Secret only by where they stand. Those with a group `name` count when `is_secret_name` says so.
CONTEXTS = (
    SecretPattern("default_value", SECRET_WORDS, r"\$\{(?P<name>\w{1,100}+):?[-=](?P<secret>[^}\n]++)\}"),
    SecretPattern("assignment", SECRET_WORDS, rf"""{_NAME}(?:=|[ \t]++:?=[ \t]*+(?=["']))(?!=){_VALUE}"""),
    SecretPattern(
        "ini_key", SECRET_WORDS, rf"""(?m)(?:^|(?<=["'])){_NAME}[ \t]++=[ \t]++(?P<secret>[^\s"'()]++)(?=$|["'])"""
    ),
    SecretPattern("quoted_key", SECRET_WORDS, rf"""{_NAME}\\?["'][ \t]*+(?::|=>)[ \t]*+{_VALUE}"""),
    SecretPattern(
        "yaml_key", SECRET_WORDS, rf"""(?m)(?:^|(?<=["'{{,]))[ \t-]*+{_NAME}:[ \t]++{_VALUE}(?=[ \t]*+(?:$|["',}}#]))"""
    ),
    SecretPattern("long_flag", SECRET_WORDS, rf"(?<!\S)--(?!no-)(?P<name>[\w-]{{1,100}}+)[ \t]++(?!-){_VALUE}"),
    SecretPattern("keytool_flag", ("storepass", "keypass"), rf"(?<!\S)-(?:src|dest)?(?:store|key)pass[ \t]++{_VALUE}"),
    SecretPattern(
        "config_set",
        SECRET_WORDS,
        rf"\b(?:set|config(?![ \t]++set\b))[ \t]++(?:\S{{0,200}}[:/])?{_NAME}[ \t]++(?!-){_VALUE}",
    ),
    SecretPattern(
        "authorization",
        ("authorization", "bearer "),
        r"""(?i)(?:authorization["']?[:=]\s*+["']?(?:(?:basic|bearer|token)\s++)?+|\bbearer (?=\S*\d))(?P<secret>[^\s"']{6,})""",
    ),
    *COMMANDS,
    SecretPattern("go_dsn", ("@tcp(", "@unix("), r"(?<![\w.-])[\w.-]++:(?P<secret>\S{1,200}?)@(?:tcp|unix)\("),
    SecretPattern(
        "oracle_dsn",
        ("jdbc:oracle", "sqlplus"),
        r"(?:jdbc:oracle:\w++:|sqlplus (?:-\w++ )*+)\w++/(?P<secret>[^\s@]++)@",
    ),
    SecretPattern("cookie", ("cookie:",), r"""(?i)\bcookie:[ ]*+[\w.-]++=(?P<secret>[^"'\n]++)"""),
    SecretPattern(
        "written_to_file",
        SECRET_WORDS,
        r"""\becho[ \t]++(?:-n[ \t]++)?(?P<secret>"[^\s"=]++"|'[^\s'=]++'|[^\s"'=<>;&|]++)[ \t]*+>[ \t]*+"""
        r"(?:[\w.~$-]*+/)*+(?P<name>[\w.-]{1,100}+)",
    ),
    SecretPattern(
        "piped_password",
        ("-stdin", "--with-token", "sudo -s"),
        rf"\b(?:echo|printf)[ \t]++(?:-n[ \t]++|'%s'[ \t]++)?{_VALUE}[ \t]*+\|[^|\n]*(?:--password-stdin|passwd --stdin|--with-token|sudo -S)",
    ),
    SecretPattern(
        "chpasswd",
        ("chpasswd",),
        r"""\becho[ \t]++["']?[\w$-]++:(?P<secret>[^\s"']++)["']?[ \t]*+\|[ \t]*+(?:sudo )?chpasswd""",
    ),
    SecretPattern(
        "sql_password", ("identified", "password '"), r"(?i)\b(?:identified by|password)[ \t]++(?P<secret>'[^'\n]++')"
    ),
    SecretPattern("xml_element", SECRET_WORDS, r"<(?P<name>\w{1,100}+)>(?P<secret>[^<\n]++)</"),
)
