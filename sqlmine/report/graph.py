"""Groups linked items into clusters, which Graphviz lays out."""

import textwrap
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from unicodedata import east_asian_width

from pygraphviz import AGraph

from sqlmine.report.content import Record

# A larger or denser cluster is not legible on a phone.
MAX_CLUSTER_SIZE = 7
MAX_CYCLES = 2
MAX_CLUSTERS = 15
FONT_SIZE = 12
LINE_HEIGHT = 14
PADDING = 7
LINE_LENGTH = 16
POINTS_PER_INCH = 72
# The width of a card at a viewport of 390 px. The first seed whose layout fits is used.
TARGET_WIDTH = 340
LAYOUT_SEEDS = range(1, 13)


@dataclass(frozen=True)
class Node:
    item: str
    lines: list[str]
    # The centre.
    x: float
    y: float
    width: float
    height: float


@dataclass(frozen=True)
class Edge:
    link: Record
    # An SVG path.
    path: str


@dataclass(frozen=True)
class Cluster:
    nodes: list[Node]
    edges: list[Edge]
    width: float
    height: float


def build_clusters(links: Sequence[Record], items: Mapping[str, Record]) -> list[Cluster]:
    """Return the clusters of `links`, which are sorted by priority, largest first."""
    clusters = [_lay_out_cluster(group, items) for group in _group_links(links)[:MAX_CLUSTERS]]
    return sorted(clusters, key=lambda cluster: -len(cluster.nodes))


def _group_links(links: Sequence[Record]) -> list[list[Record]]:
    """Single-linkage clustering, which skips a link that would exceed a cluster's limits."""
    members: dict[str, frozenset[str]] = {}
    kept: list[Record] = []
    # Complements come first, so that substitutes do not fuse two opposed groups.
    for link in sorted(links, key=lambda link: link["is_substitute"]):
        pair = link["item_a"], link["item_b"]
        merged = frozenset(pair).union(*(members.get(item, ()) for item in pair))
        cycle_count = sum(each["item_a"] in merged for each in kept) + 2 - len(merged)
        if len(merged) <= MAX_CLUSTER_SIZE and cycle_count <= MAX_CYCLES:
            members |= dict.fromkeys(merged, merged)
            kept.append(link)
    groups: dict[frozenset[str], list[Record]] = {}
    for link in links:
        if link in kept:
            groups.setdefault(members[link["item_a"]], []).append(link)
    return list(groups.values())


def _lay_out_cluster(links: Sequence[Record], items: Mapping[str, Record]) -> Cluster:
    codes = {link[side] for link in links for side in ("item_a", "item_b")}
    labels = {
        item: textwrap.wrap(items[item]["name"], LINE_LENGTH) or [""]
        for item in sorted(codes, key=lambda item: (-items[item]["count"], item))
    }
    layouts = []
    for seed in LAYOUT_SEEDS:
        layouts.append(_run_graphviz(links, labels, seed))
        if layouts[-1].width <= TARGET_WIDTH:
            break
    return min(layouts, key=lambda cluster: cluster.width)


def _run_graphviz(links: Sequence[Record], labels: Mapping[str, list[str]], seed: int) -> Cluster:
    # Graphviz gets numbered empty boxes, so that it never parses the user's text.
    indices = {item: index for index, item in enumerate(labels)}
    sizes = {item: _measure_label(lines) for item, lines in labels.items()}
    graph = AGraph(strict=False, overlap="vpsc", sep="+11", esep="+4", splines="true", start=seed)
    graph.node_attr.update(shape="box", label="", fixedsize="true")
    for item, (width, height) in sizes.items():
        graph.add_node(
            indices[item], width=width / POINTS_PER_INCH, height=height / POINTS_PER_INCH
        )
    for link in links:
        graph.add_edge(indices[link["item_a"]], indices[link["item_b"]], len=1.3)
    graph.layout("neato")

    nodes = []
    for item, index in indices.items():
        x, y = map(float, graph.get_node(index).attr["pos"].split(","))
        nodes.append(Node(item, labels[item], x, y, *sizes[item]))
    edges = []
    for link in links:
        edge = graph.get_edge(indices[link["item_a"]], indices[link["item_b"]])
        start, *control_points = edge.attr["pos"].split()
        edges.append(Edge(link, f"M{start} C{' '.join(control_points)}"))
    _, _, width, height = map(float, graph.graph_attr["bb"].split(","))
    return Cluster(nodes, edges, width, height)


def _measure_label(lines: Sequence[str]) -> tuple[float, float]:
    width = max(sum(map(_estimate_em_width, line)) for line in lines) * FONT_SIZE
    return round(width) + 2 * PADDING, len(lines) * LINE_HEIGHT + 2 * PADDING


def _estimate_em_width(character: str) -> float:
    """An estimate for Arial, which the graph's style sheet asks for."""
    if character in "MWmw@%" or east_asian_width(character) in "WF":
        return 1.0
    if character in " Iiljtf.,:;'/-()":
        return 0.34
    return 0.73 if character.isupper() else 0.58
