"""The workspace's Parquet store of loaded requests. docs/workspace.md explains how it is kept."""

from clicksift.load_options import LoadOptions
from clicksift.store.changing import changing
from clicksift.store.enforcing import keep_privacy
from clicksift.store.forgetting import forget
from clicksift.store.loading import load
from clicksift.store.manifest import stored_spellings
from clicksift.store.purging import replacing_results
from clicksift.store.repairing import repair
from clicksift.store.snapshots import Snapshot, snapshot
from clicksift.store.summary import LoadReport, describe, describe_losses

__all__ = [
    "LoadOptions",
    "LoadReport",
    "Snapshot",
    "changing",
    "describe",
    "describe_losses",
    "forget",
    "keep_privacy",
    "load",
    "repair",
    "replacing_results",
    "snapshot",
    "stored_spellings",
]
