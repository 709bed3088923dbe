"""Our parser splits a Dockerfile into the instructions that BuildKit's does."""

import dockerfile
from hypothesis import assume, given, settings
from hypothesis import strategies as st

from codegenie.delivery.docker.syntax import json_array, parse

# Two forms are left out, as we follow a later BuildKit than this package has: `<< EOF`, with a space, is now a heredoc,
# and `CMD ["a"] b` is now the shell form.
_LINES = [
    "FROM --platform=$BUILDPLATFORM a:1 AS b",
    "  run a && b",
    "RUN\t--mount=type=cache,target=/x  --network=none a",
    'RUN --mount="type=bind,source=a b" c',
    "RUN -- a",
    "RUN a # no comment",
    'RUN ["a", "b c"]',
    "RUN [ -e a ] && b",
    "CMD ['a']",
    'CMD ["a",]',
    'CMD ["a\tb"]',
    "ENTRYPOINT []",
    'COPY --from=b --link ["a b", "/c"]',
    "USER a",
    "ENV A=1 \\\n  B=2",
    "RUN a \\  \n\n  # comment \\\n  b",
    "RUN a\\\nb",
    "RUN a `\n  b",
    "RUN a \\\\",
    "RUN a \\\\\\",
    "RUN a ``",
    'CMD ["a", \\\n "b"]',
    "\\\nUSER b",
    "",
    "# comment \\",
    "# escape=`",
    "RUN <<EOF\nUSER x \\\n# kept\n\nEOF",
    "RUN <<-EOF cat\n\ta\n\tEOF",
    'RUN <<"A" a && <<B b\nB\nA\nc\nB',
    "RUN cat <<EOF>f\nUSER y\nEOF>f",
    "RUN cat 3<<'E F'\nUSER y\nE F",
    "RUN cat<<EOF\nUSER y",
    'RUN echo "a <<EOF b" <<<c',
    "COPY <<EOF /a\n EOF\nEOF",
    "CMD cat <<EOF",
    "ONBUILD RUN <<EOF\nUSER z\nEOF",
]
_HEADERS = [
    "",
    "",
    "# escape=`\n",
    "#syntax=a\n# ESCAPE = `\n",
    "# a\n# escape=`\n",
    "\n# escape=`\n",
    "# a=b\n# escape=`\n",
]


def _ours(text):
    for step in parse(text).instructions:
        flags = [name for name, _ in step.flags]
        bodies = step.heredocs if step.keyword != "ONBUILD" else []
        arguments = json_array(step.rest)
        value = ([step.rest] if arguments is None else arguments) if step.keyword in ("RUN", "CMD") else None
        yield step.keyword, step.line, flags, value, [body.split() for body in bodies]


def _buildkits(commands):
    for step in commands:
        keyword = step.cmd.upper()
        flags = [flag[2:].partition("=")[0] for flag in step.flags] if keyword != "ONBUILD" else []
        bodies = [heredoc.content.split() for heredoc in step.heredocs if keyword != "ONBUILD"]
        yield keyword, step.start_line, flags, list(step.value) if keyword in ("RUN", "CMD") else None, bodies


@settings(max_examples=500)
@given(st.sampled_from(_HEADERS), st.lists(st.sampled_from(_LINES), min_size=2, max_size=5))
def test_generated_files_are_split_as_buildkit_splits_them(header, lines):
    text = header + "FROM a\n" + "\n".join(lines) + "\n"
    try:
        commands = dockerfile.parse_string(text)
    except dockerfile.GoParseError:
        assume(False)
    assert list(_ours(text)) == list(_buildkits(commands))
