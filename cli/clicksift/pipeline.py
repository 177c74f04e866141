"""The analysis from start to end: dbt builds the graph, Python finds ρ, and dbt builds the verdicts."""

import hashlib
import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

from clicksift import results
from clicksift.analysis_settings import checked
from clicksift.database import connect, exact_path, identifier, open_results
from clicksift.dbt import Dbt
from clicksift.engines import open_engine
from clicksift.errors import ClicksiftError
from clicksift.project import defaults, project_fingerprint
from clicksift.rho import search_rho
from clicksift.settings import Settings, read_settings
from clicksift.store import snapshot
from clicksift.terminal import Progress, no_progress
from clicksift.workspace import Workspace

if TYPE_CHECKING:
    import pandas as pd

BEFORE_RHO = "+rho_curve"
ON_DEMAND = "tag:on_demand"


@dataclass(frozen=True)
class Choices:
    """All that the results depend on, besides the store."""

    settings: Settings
    inputs: Mapping[str, Path]


def kept_choices(workspace: Workspace) -> Choices:
    return Choices(read_settings(workspace), workspace.input_files)


def analyse(
    workspace: Workspace,
    *,
    trial: Choices | None = None,
    memory_limit: str | None = None,
    progress: Progress = no_progress,
    verbose: bool = False,
    force: bool = False,
) -> bool:
    """Bring the results up to date with the store, settings and inputs. False if they already were.

    A `trial` takes the place of the settings and inputs that the workspace keeps.
    """
    with workspace.writing():
        choices = trial or kept_choices(workspace)
        fingerprint = current_fingerprint(workspace, choices)
        dbt = Dbt(workspace, memory_limit, progress, verbose)
        if workspace.database.exists():
            with results.previous_results(workspace) as path, connect(path, read_only=True) as db:
                previous = results.read_build(db)
                if previous and previous.fingerprint == fingerprint and not force:
                    return False
                results.refuse_name_clashes(db, dbt.relations())

        variables = defaults() | checked(choices.settings.analysis)
        sources = source_variables(workspace, choices)
        workspace.dbt_log.unlink(missing_ok=True)
        with open_engine(dbt, choices.settings, afresh=True) as engine:
            models = engine.build(variables | sources, select=[BEFORE_RHO])
            with connect(dbt.database) as db:
                if db.execute("from internal.rho_curve where n_requests > 0").fetchall() == []:
                    raise ClicksiftError(f"No request in {workspace.root} is left to analyse.")
                rho = search_rho(db).rho
            variables["rho"] = variables["rho0"] if rho is None else rho
            models += engine.build(variables | sources, exclude=[BEFORE_RHO, ON_DEMAND])
        seconds = {model.name: model.seconds for model in models}

        progress("Saving the results")
        with connect(dbt.database) as db:
            results.write_build(db, results.Build(fingerprint, variables, list(results.relations(db)), seconds))
        if workspace.database.exists():
            with results.previous_results(workspace) as path:
                results.carry_over(path, dbt.database)
        results.swap_in(workspace, dbt.database)
        return True


def extend(
    workspace: Workspace,
    *,
    select: Sequence[str] = (),
    variables: Mapping[str, Any] | None = None,
    tables: Mapping[str, "pd.DataFrame"] | None = None,
    progress: Progress = no_progress,
) -> None:
    """Add on-demand models, and frames as tables, to the results. They last until the next rebuild."""
    tables = tables or {}
    if not workspace.database.exists():
        open_results(workspace)  # says what to do
    with workspace.writing():
        dbt = Dbt(workspace, progress=progress)
        results.copy_database(workspace.database, dbt.database)
        with connect(dbt.database) as db:
            build, theirs = results.read_build(db), results.users_relations(db)
            if build is None:
                raise ClicksiftError(f"{workspace.database} was not built by `clicksift run`.")
            wanted = {("main", name) for name in tables} | (dbt.relations() if select else set())
            results.refuse_name_clashes(db, wanted)
        if select:
            with open_engine(dbt, read_settings(workspace)) as engine:
                engine.build(build.variables | source_variables(workspace) | dict(variables or {}), select)
        with connect(dbt.database) as db:
            for name, frame in tables.items():
                db.register("frame", frame)
                db.execute(f"create or replace table main.{identifier(name)} as from frame")
            ours = [relation for relation in results.relations(db) if relation not in theirs]
            results.write_build(db, replace(build, relations=ours))
        results.swap_in(workspace, dbt.database)


def source_variables(workspace: Workspace, choices: Choices | None = None) -> dict[str, Any]:
    """Where the models find their data. Paths go in lists, since dbt renders a bare string as Jinja."""
    store, choices = snapshot(workspace), choices or kept_choices(workspace)
    if not store.request_files and not choices.settings.spark_in_place:
        raise ClicksiftError(f"{workspace.root} holds no requests. Name a log: `clicksift run LOG`.")
    inputs = {name: [path] for name, path in choices.inputs.items()} | store.inputs
    return {
        "logs": [exact_path(path) for path in store.request_files],
        "inputs": {name: [exact_path(path) for path in paths] for name, paths in inputs.items()},
    }


def current_fingerprint(workspace: Workspace, choices: Choices) -> str:
    inputs = {name: hashlib.sha256(path.read_bytes()).hexdigest() for name, path in choices.inputs.items()}
    settings = choices.settings
    engine = settings.engine, settings.spark_address, settings.spark_schema, settings.spark_copy_all
    parts = [project_fingerprint(), snapshot(workspace).fingerprint, settings.analysis, engine, inputs]
    return hashlib.sha256(json.dumps(parts, sort_keys=True).encode()).hexdigest()
