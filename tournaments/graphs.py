"""From a networkx graph, a list of edges or the name of a shape, to who neighbours whom."""

import numbers
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from arena.core.arguments import one_of, whole_number
from arena.core.arrays import Ints
from arena.core.calls import parse_call
from arena.core.errors import InputError
from arena.tournaments.formats import places_of

SHAPES = ("cycle", "path", "star", "complete", "grid", "torus")


@dataclass(frozen=True)
class Network:
    """`edges` holds places in the roster, and `nodes` names the node of each place."""

    edges: Ints
    nodes: list[str]
    directed: bool = False


def residents(graph: Any, players: Any) -> tuple[Any, list[Any] | None]:
    """The roster, and its nodes in order if they are known: from a mapping, or else from the graph itself."""
    if not hasattr(graph, "nodes") or not (players is None or isinstance(players, Mapping)):
        return players, None
    if players is None:
        players = {node: node if own is None else own for node, own in graph.nodes(data="strategy")}
    # By name, so that the order in which a graph was built does not decide who is tft#2.
    nodes = sorted(graph, key=lambda node: (0, int(node), "") if _is_place(node) else (1, 0, str(node)))
    for node in nodes:
        if isinstance(players.get(node, 0), numbers.Number | tuple):
            raise InputError(
                f"node {node!r} has no player; give a list of players, or one for each node by a dict"
            )
    return [players[node] for node in nodes], nodes


def network_of(graph: Any, names: Sequence[str], nodes: list[Any] | None) -> Network:
    if isinstance(graph, str):
        graph = _shape(graph, len(names))
    if hasattr(graph, "nodes"):
        return _from_networkx(graph, names, nodes)
    edges, directed = (
        (graph.get("edges"), graph.get("directed")) if isinstance(graph, Mapping) else (graph, False)
    )
    if not isinstance(edges, list | tuple | np.ndarray) or any(np.shape(edge) != (2,) for edge in edges):
        raise InputError(
            f"graph is {graph!r:.80}; give a networkx graph, pairs, or one of {', '.join(SHAPES)}"
        )
    return Network(places_of(edges, names, 2), list(map(str, range(len(names)))), bool(directed))


def _from_networkx(graph: Any, names: Sequence[str], nodes: list[Any] | None) -> Network:
    if len(graph) != len(names):
        raise InputError(
            f"the graph has {len(graph)} nodes and there are {len(names)} players; give one for each"
        )
    if nodes is None:
        by_label, by_number = set(graph) == set(names), all(map(_is_place, graph))
        nodes = list(names) if by_label else sorted(graph) if by_number else list(graph)
    place = {node: index for index, node in enumerate(nodes)}
    if any(weight != 1 for _, _, weight in graph.edges(data="weight", default=1)):
        raise InputError(
            "the graph has weights, and every neighbour counts the same here; "
            "to play without them, give networkx.Graph(graph.edges())"
        )
    edges = np.array([(place[first], place[second]) for first, second in graph.edges()], dtype=np.int64)
    return Network(edges.reshape(-1, 2), list(map(str, nodes)), graph.is_directed())


def _is_place(node: object) -> bool:
    return isinstance(node, numbers.Integral)


def _shape(text: str, count: int) -> Any:
    import networkx as nx

    name, values, named = parse_call(text)
    values += named.values()
    if one_of(name, "graph", SHAPES) not in ("grid", "torus"):
        if values:
            raise InputError(f"graph is {text!r}; write just {name}, which takes its size from the players")
        return getattr(nx, f"{name}_graph")(range(count))
    columns = whole_number(values[0], "columns") if len(values) == 1 else 0
    if not columns or set(named) - {"columns"} or count % columns:
        raise InputError(
            f"graph is {text!r}; write {name}(columns), with a number that divides the {count} players"
        )
    return nx.grid_2d_graph(count // columns, columns, periodic=name == "torus")
