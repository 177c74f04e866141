"""Options that several commands share."""

from pathlib import Path
from typing import Annotated

import typer

from clicksift.output import Format

WorkspaceOption = Annotated[
    Path,
    typer.Option(
        "--workspace",
        "-w",
        envvar="CLICKSIFT_WORKSPACE",
        metavar="DIR",
        help="The folder that holds the loaded logs and the results.",
    ),
]
QuietOption = Annotated[bool, typer.Option("--quiet", "-q", help="Print nothing but results, errors and lost lines.")]
JsonOption = Annotated[bool, typer.Option("--json", help="Print JSON.")]
FormatOption = Annotated[Format, typer.Option("--format", "-f", case_sensitive=False, help="How to print it.")]
