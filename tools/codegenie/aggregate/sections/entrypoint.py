"""The report's section on the scripts that images start with."""

from codegenie.aggregate.markdown import Code, Page, code, codes
from codegenie_schemas.slices.entrypoint import Entrypoints


def render(summary: Entrypoints, page: Page) -> None:
    if scripts := [each for each in summary.entrypoints if each.execs is not None]:
        page.heading("Entrypoint scripts")
        page.table(
            ["Dockerfile", "Script", "Interpreter", "Uses exec", "Traps", "Bash features"],
            [
                (
                    Code(each.path),
                    code(each.file),
                    code(each.interpreter),
                    each.execs,
                    each.traps,
                    codes(each.bash_features),
                )
                for each in scripts
            ],
        )
