"""The project without the CLI: dbt from the root, and the tables in a plain DuckDB."""

import json
import os
import subprocess
import sys
from pathlib import Path

import pytest

from clicksift.database import connect
from clicksift.synthetic import write_log
from clicksift.workspace import Workspace
from store_support import load, stored
from support import ROOT

pytestmark = pytest.mark.slow

PUBLIC = """requests nodes edges rho_search client_thresholds bursts domain_features domains clicks
    attributed_requests visits rejected_lines"""
READ_ALL = """
import duckdb, json, sys

db = duckdb.connect(sys.argv[1], read_only=True, config={"autoload_known_extensions": False})
tables = db.execute("select table_name from information_schema.tables where table_schema = 'main'").fetchall()
query = "select count(*), max(columns(*)) from {}"
counts = {name: db.execute(query.format(name)).fetchall()[0][0] for (name,) in tables}
print(json.dumps([duckdb.__version__, counts]))
"""


@pytest.fixture(scope="module")
def logs(tmp_path_factory):
    folder = tmp_path_factory.mktemp("logs")
    write_log(folder, n_clients=3, n_days=1).truth.unlink()
    return folder


def dbt(command, logs, folder):
    env = {"CLICKSIFT_DB": folder / "plain.duckdb", "DBT_TARGET_PATH": folder, "DBT_LOG_PATH": folder}
    outcome = subprocess.run(
        [Path(sys.executable).with_name("dbt"), *command.split(), "--vars", f'{{logs: "{logs}/*.parquet"}}'],
        cwd=ROOT,
        env=os.environ | env,
        capture_output=True,
        text=True,
    )
    assert outcome.returncode == 0, outcome.stdout[-5000:]


def read_all(database, library=""):
    env = os.environ | {"PYTHONPATH": library}
    return json.loads(subprocess.check_output([sys.executable, "-c", READ_ALL, database], env=env))


def assert_complete(database, logs):
    _, counts = read_all(database)
    with connect() as db:
        assert [(counts["requests"],)] == db.execute(f"select count(*) from '{logs}/*.parquet'").fetchall()
    assert [name for name in PUBLIC.split() if not counts[name]] == ["rejected_lines"]


def test_build_passes_every_model_and_test_and_docs_generate(logs, tmp_path):
    dbt("build", logs, tmp_path)
    assert_complete(tmp_path / "plain.duckdb", logs)
    dbt("docs generate", logs, tmp_path)
    assert "model.clicksift.visits" in json.loads((tmp_path / "catalog.json").read_bytes())["nodes"]
    assert (tmp_path / "index.html").is_file()


def test_secrets_and_absurd_sizes_go_as_they_do_in_the_loader(tmp_path):
    urls = [
        "https://me:planted@a.example/x",
        "me:planted@a.example/x",
        "https://a.example/?next=https%3A%2F%2Fme%3Aplanted%40b.example%2F",
        "https://a.example/?Password=planted&q=me@b.example",
    ]
    with connect() as db:
        columns = f"now()::timestamp as ts, 'a' as client, unnest(?) as url, {2**63 - 1} as bytes_down"
        db.execute(f"create table log as select {columns}", [urls])
        db.table("log").write_parquet(str(tmp_path / "log.parquet"))
    load(workspace := Workspace(tmp_path / "workspace"), tmp_path / "log.parquet")
    loaded = stored(workspace, "url, bytes_down", "1")
    dbt("run --select stg_log_rows", tmp_path, tmp_path)
    with connect(tmp_path / "plain.duckdb") as db:
        assert db.execute("select url, bytes_down from internal.stg_log_rows order by 1").fetchall() == loaded
    assert "planted" not in str(loaded)


def test_seed_and_then_run(logs, tmp_path):
    dbt("seed", logs, tmp_path)
    dbt("run", logs, tmp_path)
    assert_complete(tmp_path / "plain.duckdb", logs)


def test_the_tables_open_in_duckdb_1_5_and_2_0(demo, tmp_path):
    install = [sys.executable, "-m", "pip", "install", "--quiet", "--target", tmp_path, "duckdb==1.5.6"]
    subprocess.run(install, check=True)
    (old, old_counts), (new, new_counts) = read_all(demo.database, tmp_path), read_all(demo.database)
    assert (old[:4], new[:2]) == ("1.5.", "2.")
    assert old_counts == new_counts
    assert set(PUBLIC.split()) <= old_counts.keys()
