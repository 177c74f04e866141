"""The workspace's Parquet store of loaded requests. docs/workspace.md explains how it is kept."""

from clicksift.load_options import LoadOptions
from clicksift.store.committing import changing
from clicksift.store.forgetting import forget
from clicksift.store.loading import load
from clicksift.store.manifest import Snapshot, snapshot, stored_client
from clicksift.store.purging import replacing_results
from clicksift.store.summary import LoadReport, describe

__all__ = [
    "LoadOptions",
    "LoadReport",
    "Snapshot",
    "changing",
    "describe",
    "forget",
    "load",
    "replacing_results",
    "snapshot",
    "stored_client",
]
