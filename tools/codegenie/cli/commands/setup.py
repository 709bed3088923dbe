"""`codegenie setup`."""

import os
import shutil
from argparse import ArgumentParser, Namespace
from pathlib import Path

from codegenie.cli.clients import SERVER, Client, known_clients
from codegenie.gather.errors import CommandError, Exit
from codegenie.gather.terminal import say


def add_arguments(parser: ArgumentParser) -> None:
    names = ", ".join(known_clients())
    parser.add_argument("clients", nargs="*", metavar="CLIENT", help=f"any of {names} (default: those installed)")
    parser.add_argument("--print", action="store_true", help="print what would be added, and change nothing")
    parser.add_argument("--undo", action="store_true", help="take the server out again")


def _snippet(client: Client) -> str:
    return client.render({client.key: {SERVER: client.entry()}}).strip()


def _replace(file: Path, text: str) -> None:
    """In one step, since a running client may read it. A link, as dotfile managers make, stays one."""
    file = file.resolve()
    file.parent.mkdir(parents=True, exist_ok=True)
    unfinished = file.with_name(f".{file.name}.{os.urandom(4).hex()}")
    unfinished.write_text(text, encoding="utf-8")
    if file.exists():
        shutil.copymode(file, unfinished)
    unfinished.replace(file)


def _register(client: Client, *, undo: bool) -> str:
    """An entry that is there already may have been edited, so it is left as it is."""
    settings = client.parse(client.config.read_text(encoding="utf-8-sig") if client.config.exists() else "")
    if (SERVER in settings.get(client.key, {})) != undo:
        return f"{client.config} {'does not have' if undo else 'already has'} the server"
    if undo:
        del settings[client.key][SERVER]
        if not settings[client.key]:
            del settings[client.key]
    elif client.key in settings:
        settings[client.key][SERVER] = client.entry()
    else:
        settings[client.key] = {SERVER: client.entry()}
    _replace(client.config, client.render(settings))
    return f"removed the server from {client.config}" if undo else f"added to {client.config}:\n{_snippet(client)}"


def run(options: Namespace) -> Exit:
    known = known_clients()
    hint = f"name one of {', '.join(known)}"
    if unknown := [name for name in options.clients if name not in known]:
        raise CommandError(Exit.BAD_ARGUMENTS, f"{unknown[0]} is not a known client", hint)
    clients = [known[name] for name in options.clients] or [
        client for client in known.values() if client.is_installed()
    ]
    if not clients and not options.print:
        raise CommandError(Exit.BAD_ARGUMENTS, "no MCP client was found on this machine", hint)
    exit_code = Exit.OK
    for client in clients or known.values():
        try:
            done = f"{client.config}\n{_snippet(client)}" if options.print else _register(client, undo=options.undo)
        except ValueError as error:
            say(f"error: {client.config} was left as it is, since it could not be rewritten whole: {error}")
            say(f"hint: {'remove' if options.undo else 'add'} this by hand:\n{_snippet(client)}")
            exit_code = Exit.BAD_ARGUMENTS
        else:
            print(f"{client.name}: {done}")
    return exit_code
