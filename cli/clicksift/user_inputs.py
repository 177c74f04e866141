"""What the user tells the models: labels, categories and fitted models, each a Parquet file in the workspace."""

from collections.abc import Mapping
from pathlib import Path

import pandas as pd

from clicksift.files import flush, put_in_place
from clicksift.on_demand import write_parquet
from clicksift.workspace import Workspace


def write_inputs(workspace: Workspace, frames: Mapping[str, pd.DataFrame]) -> None:
    """All are written before any is put in place, so a full disk leaves the earlier ones whole."""
    keep_inputs(workspace, draft_inputs(workspace, frames))


def draft_inputs(workspace: Workspace, frames: Mapping[str, pd.DataFrame]) -> dict[str, Path]:
    drafts = {name: workspace.scratch / f"{name}.parquet" for name in frames}
    for name, frame in frames.items():
        write_parquet(frame, drafts[name])
    return drafts


def keep_inputs(workspace: Workspace, drafts: Mapping[str, Path]) -> None:
    for draft in drafts.values():
        workspace.inputs.mkdir(exist_ok=True)
        put_in_place(draft, workspace.inputs / draft.name)
        flush(workspace.inputs)
