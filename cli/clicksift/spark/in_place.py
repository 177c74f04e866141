"""Parquet logs that Spark reads where they lie, under the same privacy rules as the store."""

from typing import TYPE_CHECKING

from clicksift.privacy import Policy
from clicksift.store.enforcing import policy_of
from clicksift.store.manifest import read_manifest
from clicksift.traces import ADDRESSES, NAMES_IN_URLS, pattern_for, words_for

if TYPE_CHECKING:
    from clicksift.spark.engine import SparkEngine

RULES = "clicksift_client_rules"


def in_place_logs(engine: "SparkEngine", *, is_new: bool) -> list[str]:
    """What the models read: the logs themselves or, where something must be withheld, a cleaned copy."""
    workspace, logs = engine.dbt.workspace, list(engine.settings.spark_in_place)
    policy = policy_of(workspace, read_manifest(workspace), engine.settings)
    settings = policy.settings
    has_rules = bool(settings.pseudonymize or policy.barred or policy.forgotten)
    if not (has_rules or settings.domain_only or settings.exclude_domains or policy.earliest_us):
        return logs
    cleaned = [f"table:{engine.name_of('internal', 'private_log')}"]
    if not is_new:
        return cleaned
    if has_rules:
        share_client_rules(engine, policy, logs)
    privacy = {
        "domain_only": settings.domain_only,
        "earliest_us": policy.earliest_us,
        "latest_us": policy.latest_us,
        # In lists, since dbt renders a bare string as Jinja.
        "excluded_domains": [policy.domain_pattern] if policy.excluded_domains else [],
        "traces": [list(trace) for trace in ADDRESSES + NAMES_IN_URLS] if settings.pseudonymize else [],
    }
    inputs = {"client_rules": [f"table:{RULES}"]} if has_rules else {}
    engine.dbt.build({"logs": logs, "inputs": inputs, "privacy": privacy}, select=["private_log"])
    return cleaned


def share_client_rules(engine: "SparkEngine", policy: Policy, logs: list[str]) -> None:
    """Each client's pseudonym and barred times, for this session only. The key stays on this machine."""
    found = engine.session.read.parquet(*logs).selectExpr("cast(client as string)").dropna().distinct()
    clients = [client for (client,) in found.collect()]
    rules = [
        (client, policy.stored(client), pattern_for(words) if (words := words_for(client)) else None, *period)
        for client in clients
        for period in [(None, None), *policy.periods(client)]
    ]
    columns = "client string, alias string, own_pattern string, barred_since_us bigint, barred_until_us bigint"
    engine.session.createDataFrame(rules, columns).createOrReplaceTempView(RULES)
