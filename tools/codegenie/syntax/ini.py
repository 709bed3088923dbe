"""INI files as Python's tools read them: setup.cfg, tox.ini and pytest.ini."""

import configparser

from codegenie import sdk


def parse_ini(text: str) -> dict[str, dict[str, str]]:
    parser = configparser.ConfigParser(interpolation=None, strict=False)
    try:
        parser.read_string(text)
    except configparser.Error as error:
        line = getattr(error, "lineno", None) or next(iter(getattr(error, "errors", [])), [None])[0]
        raise sdk.InputError("Invalid INI syntax", line) from None
    return {name: dict(parser[name]) for name in parser.sections()}
