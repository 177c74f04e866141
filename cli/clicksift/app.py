"""The command line: its list of commands, and how failures reach the user."""

import gc
import io
import logging
import sys
from typing import NoReturn

import typer

from clicksift.commands.bursts import bursts
from clicksift.commands.demo import demo
from clicksift.commands.evaluate import evaluate
from clicksift.commands.explain import explain
from clicksift.commands.export import export
from clicksift.commands.fit import fit, label
from clicksift.commands.graph import graph
from clicksift.commands.load import forget, load, repair, status
from clicksift.commands.report import report
from clicksift.commands.rho import rho
from clicksift.commands.run import run
from clicksift.commands.sql import sql
from clicksift.commands.timeline import timeline
from clicksift.commands.top import top
from clicksift.commands.train import train
from clicksift.commands.visits import visits
from clicksift.commands.watch import watch
from clicksift.errors import ClicksiftError
from clicksift.files import owner_only
from clicksift.terminal import say

app = typer.Typer(
    help="Find the clicks, and the sites that people really used, in web traffic logs.",
    no_args_is_help=True,
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["-h", "--help"]},
)


app.command()(run)
app.command()(demo)
app.command()(load)
app.command()(status)
app.command()(forget)
app.command()(repair)
app.command()(report)
app.command()(top)
app.command()(visits)
app.command()(timeline)
app.command()(export)
app.command()(explain)
app.command()(watch)
app.command()(sql)
app.command()(rho)
app.command()(label)
app.command()(fit)
app.command()(evaluate)
app.command()(train)
app.add_typer(graph, name="graph")
app.add_typer(bursts, name="bursts")


@app.callback()
def root() -> None:
    pass


def main() -> None:
    # dbt builds millions of objects that stay, and looking through them for garbage costs a second.
    gc.set_threshold(100_000)
    # On a full disk, every line of dbt's log would print a traceback.
    logging.raiseExceptions = False
    if isinstance(sys.stdout, io.TextIOWrapper):
        # Logs hold any character, and the locale's encoding may not.
        sys.stdout.reconfigure(encoding="utf-8", errors=sys.stdout.errors)
    try:
        with owner_only():
            app(prog_name="clicksift")
    except (ClicksiftError, OSError) as error:
        fail(str(error))
    except Exception as error:
        import duckdb  # here, so that the help need not wait for it

        if isinstance(error, duckdb.OutOfMemoryException):
            fail("DuckDB ran out of memory. Give it more with --memory-limit, or free some disk space.")
        if isinstance(error, duckdb.OperationalError):
            fail(str(error))
        raise


def fail(message: str) -> NoReturn:
    say(f"Error: {message}", stderr=True)
    sys.exit(1)
