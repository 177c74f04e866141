"""`clicksift graph …`"""

from pathlib import Path
from typing import Annotated

import typer

from clicksift.commands.options import JsonOption, WorkspaceOption
from clicksift.commands.sections import numbers, show_sections, sideways
from clicksift.errors import ClicksiftError
from clicksift.output import show_json
from clicksift.terminal import progress, say
from clicksift.workspace import DEFAULT_WORKSPACE, Workspace

graph = typer.Typer(help="Study the request dependency graph: Liu's tables and figures.", no_args_is_help=True)

TopOption = Annotated[int, typer.Option("--top", "-n", min=1, max=10**9, help="How many to list.")]


@graph.command()
def summary(workspace: WorkspaceOption = DEFAULT_WORKSPACE, as_json: JsonOption = False) -> None:
    """Table I: the size of the data."""
    from clicksift.graph.analyses import dataset_summary

    with progress() as step:
        found = dataset_summary(Workspace(workspace), step)
    show_sections({"dataset_summary": ("The data", found if as_json else sideways(found, "value"))}, as_json)


@graph.command()
def metrics(
    workspace: WorkspaceOption = DEFAULT_WORKSPACE,
    tau: Annotated[
        list[str] | None,
        typer.Option(metavar="S,S,...", help="Lookahead windows in seconds.", show_default="1,3,5,7,9"),
    ] = None,
    as_json: JsonOption = False,
) -> None:
    """Table II: edges, density, centralisation, heterogeneity, degrees and components, for each τ."""
    from clicksift.graph.analyses import graph_metrics

    with progress() as step:
        found = graph_metrics(Workspace(workspace), numbers(tau or ["1,3,5,7,9"], "--tau"), step)
    title = "The graph at each τ. Figures named nonzero are over the nodes whose degree is not 0."
    show_sections({"graph_metrics": (title, found if as_json else sideways(found, "τ = {tau_s:g} s"))}, as_json)


@graph.command()
def components(
    workspace: WorkspaceOption = DEFAULT_WORKSPACE, top: TopOption = 10, as_json: JsonOption = False
) -> None:
    """Fig. 7: the largest connected components, and how many there are of each size."""
    from clicksift.graph.analyses import find_components
    from clicksift.on_demand import read

    folder = Workspace(workspace)
    with progress() as step:
        find_components(folder, step)
    sizes = read(folder, "select n_nodes, count(*) as n_components from components group by all order by all")
    largest = read(folder, "from components order by component limit ?", top)
    sections = {
        "components": (f"The largest components, of {sizes['n_components'].sum():,}", largest),
        "sizes": ("Components of each size", sizes),
    }
    show_sections(sections, as_json)


@graph.command()
def distributions(
    workspace: WorkspaceOption = DEFAULT_WORKSPACE,
    points: Annotated[bool, typer.Option("--points", help="Also list the histograms, as JSON does.")] = False,
    as_json: JsonOption = False,
) -> None:
    """Table III, Figs. 4, 5 and 7: power laws of occurrences, degrees and component sizes."""
    from clicksift.graph.analyses import fit_power_laws

    with progress() as step:
        fits, counted = fit_power_laws(Workspace(workspace), step)
    sections = {"power_laws": ("f(x) = α·x^k, by a line through the log-log histogram and by likelihood", fits)}
    if points or as_json:
        sections["graph_distributions"] = ("The histograms", counted)
    show_sections(sections, as_json)


@graph.command()
def pages(
    page: Annotated[str | None, typer.Argument(help="List this page's embedded objects.")] = None,
    workspace: WorkspaceOption = DEFAULT_WORKSPACE,
    top: TopOption = 20,
    as_json: JsonOption = False,
) -> None:
    """The objects that pages embed, and how many a page has."""
    from clicksift.graph.analyses import embedded_objects, page_objects

    with progress() as step:
        if page is not None:
            found = embedded_objects(Workspace(workspace), page, top, step)
            sections = {"embedded_objects": (f"The objects that {page} embeds most often", found)}
        else:
            busiest, spread = page_objects(Workspace(workspace), top, step)
            sections = {
                "page_objects": ("The pages loaded most often", busiest),
                "distribution": ("Pages by their number of embedded objects", spread),
            }
    show_sections(sections, as_json)


@graph.command()
def export(
    output: Annotated[Path, typer.Option("--output", "-o", metavar="FILE", help="The GraphML file to write.")],
    site: Annotated[str | None, typer.Option(help="This host's objects, and all that they lead to.")] = None,
    component: Annotated[int | None, typer.Option(min=1, max=10**12, help="A number from `graph components`.")] = None,
    min_weight: Annotated[int, typer.Option(min=1, max=10**12, help="Leave out lighter edges.")] = 1,
    workspace: WorkspaceOption = DEFAULT_WORKSPACE,
    as_json: JsonOption = False,
) -> None:
    """Fig. 6: write one site's or component's subgraph as GraphML, for Gephi or networkx."""
    from clicksift.database import open_results
    from clicksift.destinations import replacing
    from clicksift.graph.analyses import find_components
    from clicksift.graph.subgraph import component_graph, is_a_subgraph, site_graph, write_graphml

    if (site is None) == (component is None):
        raise ClicksiftError("Give either --site or --component.")
    if output.suffix.lower() not in (".graphml", ".xml"):  # Gephi goes by it
        raise ClicksiftError(f"The file's name must end in .graphml, and {output} does not.")
    with progress() as step:
        if component:
            find_components(Workspace(workspace), step)
        with open_results(Workspace(workspace)) as db:
            part = component_graph(db, component, min_weight) if component else site_graph(db, site or "", min_weight)
        with replacing(output, Workspace(workspace), is_a_subgraph) as draft:
            write_graphml(part, draft)
    if as_json:
        show_json({"file": output, "n_nodes": len(part), "n_edges": part.size()})
    else:
        say(f"Wrote {len(part):,} objects and {part.size():,} edges to {output}.")
