"""The report's section on the scripts that images start with."""

from codegenie.aggregate.markdown import Code, Page, code, codes
from codegenie_schemas.slices.entrypoint import Entrypoints


def render(summary: Entrypoints, page: Page) -> None:
    if scripts := [entrypoint for entrypoint in summary.entrypoints if entrypoint.execs is not None]:
        page.heading("Entrypoint scripts")
        page.table(
            ["Dockerfile", "Script", "Interpreter", "Uses exec", "Traps", "Bash features"],
            [
                (
                    Code(script.path),
                    code(script.file),
                    code(script.interpreter),
                    script.execs,
                    script.traps,
                    codes(script.bash_features),
                )
                for script in scripts
            ],
        )
