"""The report's section on Dockerfiles."""

from codegenie.aggregate.markdown import Code, Page, Text
from codegenie_schemas.slices.dockerfile import Containerization, Image


def _start_command(image: Image) -> Text:
    commands = [command for command in (image.entrypoint, image.cmd) if command]
    if not commands:
        return "the base image's"
    used = commands[:1] if commands[0].form == "shell" else commands  # A shell-form ENTRYPOINT ignores CMD.
    words = " ".join(word for command in used for word in command.command)
    return Code(words), " (shell form)" if commands[0].form == "shell" else ""


def render(summary: Containerization, page: Page) -> None:
    page.heading("Container images")
    page.table(
        ["Dockerfile", "Final base image", "User", "Ports", "Starts"],
        [
            (
                Code(image.path),
                Code(image.base_image),
                image.user or "the base image's",
                image.expose,
                _start_command(image),
            )
            for image in summary.dockerfiles
        ],
    )
