"""Code in a file that no reader parses: a template, a script without an extension, a Rakefile.

It is only skimmed, for the modules and names that it may use. So a query can tell the few answers that it could change.
"""

import re
from typing import NamedTuple

from codegenie import sdk
from codegenie.sdk.errors import InputError


class _Form(NamedTuple):
    family: str | None  # None for a template that code of any language may fill in.
    code: str = r"(?s)(.+)"  # Its groups are the parts that are code.
    has_names: bool = True


_TAGS = r"<%((?:[^%]|%(?!>)){0,4000}+)"
_BRACES = r"\{[{%]([^{}]{0,2000}+)"
_BINDINGS = r"""\s(?:\(\w[\w.]*+\)|\[\(?[\w.]++\)?\]|\*\w++|on\w++|th:\w++)=\s*+"([^"]{0,2000}+)"""
_SCRIPTS = r"<script\b((?:[^<]|<(?!/script)){0,100000}+)|<link\b([^<>]{0,500}+)"
_FENCED = re.compile(r"(?ms)^[ \t]*+```.*?(?:^[ \t]*+```|\Z)")
_FORMS = {
    ".htm .html": _Form(None, f"{_SCRIPTS}|{_BRACES}|{_BINDINGS}"),
    ".gohtml .hbs .j2 .jinja .jinja2 .liquid .mustache .njk .tmpl .twig": _Form(None, _BRACES),
    ".mdx": _Form("ecmascript", r"(?m)^((?:import|export)\b[^\n]*+(?:\n[ \t}][^\n]*+){0,100}+)"),
    ".ejs": _Form("ecmascript", _TAGS),
    ".es6 .gjs .gts .marko .pug": _Form("ecmascript"),
    ".erb": _Form("ruby", _TAGS),
    ".gemspec .haml .jbuilder .rake .ru .slim .thor rakefile": _Form("ruby"),
    ".pyw .wsgi sconscript sconstruct": _Form("python"),
    ".phtml": _Form("php", r"<\?((?:[^?]|\?(?!>)){0,100000}+)"),
    ".jsp .jspf .xhtml": _Form("jvm", rf"{_TAGS}|[$#]\{{([^{{}}]{{0,2000}}+)"),
    ".aspx .axaml .xaml": _Form("dotnet", r'="(\w++)"|\{(?:Binding|x:\w++) ([^{}]{0,500}+)|' + _TAGS),
    ".templ": _Form("go"),
    ".asm .c.in .h.in .hpp.in .i .l .m .mm .s .y": _Form("c"),
    ".bash .gql .graphql .sh .styl .tf .zsh": _Form(None, has_names=False),
}
_BY_WORD = {word: form for words, form in _FORMS.items() for word in words.split()}
FILES = tuple(sorted(_BY_WORD))
"""As in the table of languages: one with a leading dot is an ending, and any other is a whole name."""
_INTERPRETERS = {"bun": "ecmascript", "deno": "ecmascript", "node": "ecmascript", "tsx": "ecmascript", "uv": "python"}
_SHEBANG = re.compile(r"#![^\n]*?\b(python|ruby|php|node|deno|bun|tsx|uv|(?:ba|z)?sh)")

_IMPORT = re.compile(
    r"""(?m)(?:\b(?:c?import|from|require\w*+|include\w*+|source|src|href|use)\b|^[ \t]*+\.[ \t])"""
    r"""(?:[ \t\xa0=(]|__DIR__ ?\.|["']?\$\{\w++[^{}\n]{0,20}\}|["']?\$\w++|["']?\$\([^()\n]{0,60}\)["']?)*+["'<]?([\w@./\\-]{1,200}+)"""
)
_TEXT = re.compile(r"""\b[\w-]{1,40}+=(?=["'])|"[^"\n]{0,2000}+"|'[^'\n]{0,2000}+'|(?:^|(?<=\s))(?:#|//)[^\n]*+""")
_NAME = re.compile(r"(?<![\w-])[A-Za-z_]\w{1,60}+(?!\w)")
_GENERATED = re.compile(r"\d.*\d.*\d|\d[A-Za-z]+\d")  # Text between tags may be a key.


def _form_of(file: sdk.SourceFile) -> _Form | None:
    name = file.name.lower()
    if name in _BY_WORD or "." in name:
        return next(
            (_BY_WORD[word] for word in FILES if name == word or (word[0] == "." and name.endswith(word))), None
        )
    if not (shebang := _SHEBANG.match(file.text_if_readable())):
        return None
    return _BY_WORD[".sh"] if shebang[1].endswith("sh") else _Form(_INTERPRETERS.get(shebang[1], shebang[1]))


def extract(file: sdk.SourceFile) -> dict[str, object]:
    if not (form := _form_of(file)):
        return {}
    try:
        text = _FENCED.sub("", file.text()) if file.name.lower().endswith(".mdx") else file.text()
    except InputError as error:
        return {"embedded_code": {"family": form.family, "specifiers": [], "names": [], "problem": error.message}}
    code = "\n".join(part for found in re.finditer(form.code, text) for part in found.groups() if part)
    names = _NAME.findall(_TEXT.sub(" ", code)) if form.has_names else []
    facts = {
        "specifiers": sorted(set(_IMPORT.findall(code))),
        "names": sorted({name for name in names if not _GENERATED.search(name)}),
    }
    return {"embedded_code": facts | {"family": form.family}} if any(facts.values()) else {}
