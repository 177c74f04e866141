"""The one module that talks to dbt."""

import contextlib
import json
import os
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, ClassVar

from clicksift.environment import changed_environment
from clicksift.errors import ClicksiftError
from clicksift.memory import memory_budget
from clicksift.project import PROJECT, place_name
from clicksift.terminal import Progress, no_progress
from clicksift.workspace import Workspace

# Spark adds its whole plan and stack, which the log keeps.
LONGEST_CAUSE = 800
REPAIR = "If the store is damaged, `clicksift repair` finds out."


@dataclass(frozen=True)
class Model:
    """A model or seed that was built."""

    schema: str
    """As in DuckDB: `main` or `internal`."""
    name: str
    tags: frozenset[str]
    seconds: float


@dataclass
class Dbt:
    """Builds models into `database`, writing nothing outside the workspace."""

    workspace: Workspace
    memory_limit: str | None = None
    progress: Progress = no_progress
    verbose: bool = False
    spark_schema: str = ""
    """Where given, the models are built in this schema of the running Spark session instead."""

    # Variables are read when a model is compiled, so one parse serves every build of a process.
    _manifests: ClassVar[dict[str, Any]] = {}

    @property
    def database(self) -> Path:
        return self.workspace.scratch / self.workspace.database.name

    def build(
        self, variables: Mapping[str, Any], select: Sequence[str] = (), exclude: Sequence[str] = ()
    ) -> list[Model]:
        """Build seeds and models, without their tests."""
        arguments = ["build", "--resource-type", "seed", "--resource-type", "model", "--fail-fast"]
        arguments += ["--no-write-json", "--vars", json.dumps(variables, ensure_ascii=False)]
        arguments += [f"--select={name}" for name in select] + [f"--exclude={name}" for name in exclude]
        results = self._invoke(arguments, self.workspace.scratch / "target", self._manifest())
        return [
            Model(
                result.node.config.schema,
                result.node.name,
                frozenset(result.node.tags),
                result.execution_time,
            )
            for result in results
        ]

    def relations(self) -> set[tuple[str, str]]:
        """The schema and name of every table that the project can build."""
        return {(node.config.schema, node.name) for node in self._manifest().nodes.values() if node.is_relational}

    def _manifest(self) -> Any:
        if self.spark_schema not in self._manifests:
            self.progress("Reading the models")
            # dbt's parse cache holds absolute paths, so each installation keeps its own.
            target = self.workspace.cache / f"dbt-{place_name(PROJECT)}{self.spark_schema}"
            self._manifests[self.spark_schema] = self._invoke(["parse", "--no-write-json"], target, None)
        return self._manifests[self.spark_schema]

    def _invoke(self, arguments: list[str], target: Path, manifest: Any) -> Any:
        from dbt.cli.main import dbtRunner

        arguments += [f"--project-dir={PROJECT}", f"--profiles-dir={PROJECT}"]
        arguments += [f"--target={'spark' if self.spark_schema else 'duckdb'}"]
        arguments += [f"--target-path={target.absolute()}", f"--log-path={self.workspace.dbt_log.parent.absolute()}"]
        arguments += [f"--log-level={'info' if self.verbose else 'none'}", "--log-level-file=info"]
        arguments += ["--no-use-colors-file", "--no-send-anonymous-usage-stats", "--no-version-check"]
        with self._surroundings():
            outcome = dbtRunner(manifest=manifest, callbacks=[self._on_event]).invoke(arguments)
        if isinstance(outcome.exception, KeyboardInterrupt):
            raise outcome.exception
        if not outcome.success:
            raise ClicksiftError(self._explain(outcome))
        return outcome.result

    @contextlib.contextmanager
    def _surroundings(self) -> Iterator[None]:
        """Work in the scratch folder: dbt reads a database's path as a URL, which a `#` or `?` would cut."""
        from dbt.adapters.duckdb.connections import DuckDBConnectionManager

        # These are meant for the user's own dbt projects.
        theirs = dict.fromkeys(name for name in os.environ if name.startswith("DBT_"))
        ours = {
            "CLICKSIFT_DB": self.database.name,
            "CLICKSIFT_KEEP_OPEN": "True",
            "CLICKSIFT_MEMORY_LIMIT": f"{memory_budget(self.memory_limit)}B",
            "CLICKSIFT_SPARK_SCHEMA": self.spark_schema,
        }
        with changed_environment(theirs | ours), contextlib.chdir(self.workspace.scratch):
            try:
                yield
            finally:
                DuckDBConnectionManager.close_all_connections()  # type: ignore[no-untyped-call]

    def _on_event(self, event: Any) -> None:
        if event.info.name == "LogStartLine":
            step = event.data
            self.progress(f"Building {step.node_info.node_name} ({step.index} of {step.total})")

    def _explain(self, outcome: Any) -> str:
        failed = [result for result in outcome.result or [] if result.status == "error"]
        step = f"Building {failed[0].node.name}" if failed else "dbt"
        cause = str(failed[0].message if failed else outcome.exception).strip()
        kept = "The previous results are unchanged."
        if "No space left" in cause or "max_temp_directory_size" in cause:
            return f"{step} filled the disk of {self.workspace.root}. Free some space, or move it. {kept}"
        if "Out of Memory" in cause or "OutOfMemory" in cause:
            return f"{step} ran out of memory. Give it more with --memory-limit. {kept}"
        return f"{step} failed: {cause[:LONGEST_CAUSE]}\n{kept} dbt's log is {self.workspace.dbt_log}. {REPAIR}"
