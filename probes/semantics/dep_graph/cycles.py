"""Finds the cycles among packages."""

from codegenie_schemas.slices.dep_graph import Cycle, Edge


def _may_have_cycle(edges: list[Edge]) -> bool:
    """Whether there is no order to build in. Most graphs have one, and networkx takes long to import."""
    from graphlib import CycleError, TopologicalSorter

    sorter: TopologicalSorter[str] = TopologicalSorter()
    for edge in edges:
        sorter.add(edge.from_path, edge.to_path)
    try:
        sorter.prepare()
    except CycleError:
        return True
    return False


def find_cycles(edges: list[Edge]) -> list[Cycle]:
    """One for each strongly connected component, since the number of simple cycles can be exponential."""
    if not _may_have_cycle(edges):
        return []
    import networkx

    names = {edge.from_path: edge.from_ for edge in edges}
    whole: networkx.DiGraph[str] = networkx.DiGraph([(edge.from_path, edge.to_path) for edge in edges])
    shipped: networkx.DiGraph[str] = networkx.DiGraph()
    shipped.add_edges_from((edge.from_path, edge.to_path) for edge in edges if edge.scope not in ("dev", "test"))
    at_runtime = {path for part in networkx.strongly_connected_components(shipped) if len(part) > 1 for path in part}
    cycles = []
    for paths in sorted(sorted(part) for part in networkx.strongly_connected_components(whole) if len(part) > 1):
        start = next((path for path in paths if path in at_runtime), paths[0])
        graph = shipped if start in at_runtime else whole
        routes = networkx.single_source_shortest_path(graph, start)
        back = (routes[last] for last in graph.predecessors(start) if last in routes)
        example = [names[path] for path in min(back, key=lambda route: (len(route), route))]
        cycles.append(Cycle(paths=paths, example=example, at_runtime=start in at_runtime))
    return cycles
