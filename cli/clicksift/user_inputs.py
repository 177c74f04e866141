"""What the user tells the models: labels, categories and fitted models, each a Parquet file in the workspace."""

from collections.abc import Mapping

import pandas as pd

from clicksift.files import flush, put_in_place
from clicksift.on_demand import write_parquet
from clicksift.workspace import Workspace


def write_inputs(workspace: Workspace, frames: Mapping[str, pd.DataFrame]) -> None:
    """All are written before any is put in place, so a full disk leaves the earlier ones whole."""
    drafts = {workspace.scratch / f"{name}.parquet": frame for name, frame in frames.items()}
    for draft, frame in drafts.items():
        write_parquet(frame, draft)
    workspace.inputs.mkdir(exist_ok=True)
    for draft in drafts:
        put_in_place(draft, workspace.inputs / draft.name)
    flush(workspace.inputs)
