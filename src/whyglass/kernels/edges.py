"""A forest as the list of its edges in depth-first order, which is how the SHAP kernels read it.

A leaf is a box. Each player (a column of the user's) on the path to it has a slot, and a row
either passes all of that player's splits or fails.
"""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from whyglass.arrays import Ints
from whyglass.kernels.compiling import kernel, step
from whyglass.trees.format import Forest

Edges = NDArray[Any]

EDGE = np.dtype(
    [
        ("value", np.float64),  # of the leaf at the edge's end, if it is one
        ("ratio", np.float64),  # the share of the node's cover that takes this edge
        ("share", np.float64),  # the product of this player's ratios on the path so far
        ("node", np.int32),  # the node whose split the edge is one side of
        ("player", np.int32),
        ("end", np.int32),  # how many edges to step on to leave this edge's subtree; 1 at a leaf
        ("depth", np.int16),  # from 1
        ("previous", np.int16),  # the depth of this player's last edge on the path, or 0
        ("slot", np.int16),
        ("width", np.int16),  # the number of players on the path so far
        ("widest", np.int16),  # the greatest width of a leaf below
        ("left", np.bool_),
    ],
    align=True,
)


@kernel
def list_edges(forest: Forest, players: Ints, edges: Edges) -> float:
    """Fill ``edges``, given each feature's player. Return the forest's mean by cover."""
    size = len(forest.left) + 1
    path, reach = np.empty(size, np.int64), np.empty(size)
    latest = np.empty(len(players), np.int64)
    for player in range(len(players)):
        latest[player] = 0
    count, mean = 0, forest.intercept
    reach[0] = 1.0
    for root in forest.roots:
        node, depth, left = root, 0, True
        if forest.left[root] < 0:
            mean += forest.value[root]
            continue
        while True:
            child = forest.left[node] if left else forest.right[node]
            edge = edges[count]
            depth += 1
            path[depth] = count
            count += 1
            _describe(forest, node, child, players[forest.feature[node]], depth, edge)
            _place(edges, path, latest, edge)
            reach[depth] = reach[depth - 1] * edge.ratio
            if forest.left[child] >= 0:
                node, left = child, True
                continue
            mean += reach[depth] * edge.value
            # Climb to the nearest edge whose right-hand sibling is still to come.
            left = False
            while depth > 0:
                edge = edges[path[depth]]
                edge.end = count - path[depth]
                latest[edge.player] = edge.previous
                depth -= 1
                if depth > 0:
                    parent = edges[path[depth]]
                    parent.widest = max(parent.widest, edge.widest)
                if edge.left:
                    break
            node = edge.node
            if not edge.left:
                break
    return mean


@step
def _describe(forest: Forest, node: int, child: int, player: int, depth: int, edge: Any) -> None:
    cover = forest.cover[forest.left[node]] + forest.cover[forest.right[node]]
    # Below a node that no training row reached, neither side is likelier.
    edge.ratio = forest.cover[child] / cover if cover > 0 else 0.5
    edge.value = forest.value[child]
    edge.node, edge.player, edge.depth = node, player, depth
    edge.left = child == forest.left[node]


@step
def _place(edges: Edges, path: Ints, latest: Ints, edge: Any) -> None:
    """Give the edge its player's slot, or the next free one."""
    width = edges[path[edge.depth - 1]].width if edge.depth > 1 else 0
    edge.previous = latest[edge.player]
    if edge.previous:
        earlier = edges[path[edge.previous]]
        edge.slot, edge.width, edge.share = earlier.slot, width, earlier.share * edge.ratio
    else:
        edge.slot, edge.width, edge.share = width, width + 1, edge.ratio
    edge.widest = edge.width
    latest[edge.player] = edge.depth


@step
def cell(first: int, second: int, pairs: bool) -> int:
    """Where a result goes: a player's place, or with ``pairs`` a place in a lower triangle.

    The triangle's diagonal holds the Shapley values, and its other cells interaction indices.
    """
    if not pairs:
        return first
    high = max(first, second)
    return high * (high + 1) // 2 + min(first, second)


@step
def adds_nothing(edge: Any, wider_than: int) -> bool:
    """Whether the edge leads to a leaf of zero, or only to leaves that are solved elsewhere."""
    return edge.widest <= wider_than or (edge.end == 1 and edge.value == 0)
