"""Talks to `codegenie mcp` through the SDK's own client."""

import sys

import anyio
from mcp import Client, StdioServerParameters


def client(folder, environment, *flags, **options):
    arguments = ["-m", "codegenie", "mcp", *map(str, flags)]
    server = StdioServerParameters(command=sys.executable, args=arguments, cwd=folder, env=environment)
    return Client(server, read_timeout_seconds=120, **options)


def talk(folder, environment, conversation, *flags, **options):
    async def run():
        async with client(folder, environment, *flags, **options) as connected:
            await conversation(connected)

    anyio.run(run)
