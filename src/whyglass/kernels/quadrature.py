"""Path-dependent SHAP values of many rows, at any depth.

With z the share of cover that passes a player's splits and o = 1 where the row passes them, a
leaf's game is a product of factors z + t (o - z). A player's value is the integral over t in
(0, 1) of that product times the player's slope, (o - z) / (z + t (o - z)); a pair's interaction
has both slopes. Products are carried down the tree and sums up, at Gauss-Legendre points, with
the rows as vector lanes. The method is Quadrature-TreeSHAP (Wettenstein, Mitchell and Yu, 2026).
"""

import numpy as np

from whyglass.arrays import Floats, Ints
from whyglass.kernels.codes import mark_failures
from whyglass.kernels.compiling import kernel, step
from whyglass.kernels.edges import Edges, adds_nothing, cell
from whyglass.trees.format import Forest


@step
def passing_slope(share: float, t: float) -> float:
    return (1 - share) / (share + t * (1 - share))


@step
def failing_slope(t: float) -> float:
    return -1 / (1 - t)


@kernel
def add_by_quadrature(
    forest: Forest,
    edges: Edges,
    deepest: int,
    rows: Ints,
    wider_than: int,
    pairs: bool,
    rules: Floats,
    out: Floats,
) -> None:
    """Add what the leaves of over ``wider_than`` players give.

    ``rows`` is codes, features by rows, and ``out`` cells by rows.
    """
    lanes, most = rows.shape[1], rules.shape[2]
    products, sums = np.ones((deepest + 1, most, lanes)), np.zeros((deepest + 1, most, lanes))
    changes, scratch = np.empty((most, lanes)), np.empty((2, lanes))
    failed = np.zeros((deepest + 1, lanes), np.uint16)
    passed = np.ones((deepest + 1, lanes))
    path, shares = np.empty(deepest + 1, np.int64), np.ones(deepest + 1)
    latest = np.zeros(deepest + 1, np.int64)  # for each slot, the depth of its last edge

    e = top = points = 0
    while top or e < len(edges):
        if top and (e == len(edges) or edges[e].depth <= top):
            edge = edges[path[top]]
            rule, earlier = rules[points, :, :points], edge.previous
            below, scale = (products[top], edge.value) if edge.end == 1 else (sums[top], 1.0)
            own = out[cell(edge.player, edge.player, pairs)]
            for q in range(points):
                t, weight = rule[0, q], scale * rule[1, q]
                # The slope changes only for rows that had passed all of the player's splits.
                reached = weight * (failing_slope(t) - passing_slope(shares[earlier], t))
                kept = weight * (passing_slope(edge.share, t) - failing_slope(t))
                source, was, now, above = below[q], passed[earlier], passed[top], sums[top - 1, q]
                for r in range(lanes):
                    own[r] += source[r] * (reached * was[r] + kept * now[r])
                    above[r] += scale * source[r]
                if pairs:
                    for r in range(lanes):
                        changes[q, r] = source[r] * (reached * was[r] + kept * now[r])
            latest[edge.slot] = earlier
            if pairs:
                _add_pairs(edges, path, top, latest, passed, rule[0], changes, scratch, out)
            top -= 1
            continue

        edge = edges[e]
        if adds_nothing(edge, wider_than):
            e += edge.end
            continue
        top, earlier = edge.depth, edge.previous
        if top == 1:
            points = (edge.widest + 1) // 2
        path[top], shares[top], latest[edge.slot] = e, edge.share, top
        values = rows[forest.feature[edge.node]]
        mark_failures(forest, edge.node, edge.left, values, failed[earlier], failed[top], 0)
        was, now, flags = passed[earlier], passed[top], failed[top]
        for r in range(lanes):
            now[r] = 1 - np.int32(flags[r])
        for q in range(points):
            t, ratio = rules[points, 0, q], edge.ratio
            factor = shares[earlier] + t * (1 - shares[earlier])
            reached, kept = edge.share * (1 - t) / factor - ratio, t / factor
            before, after = products[top - 1, q], products[top, q]
            for r in range(lanes):
                after[r] = before[r] * (ratio + reached * was[r] + kept * now[r])
            if edge.end > 1:
                total = sums[top, q]
                for r in range(lanes):
                    total[r] = 0.0
        e += 1


@step
def _add_pairs(
    edges: Edges,
    path: Ints,
    depth: int,
    latest: Ints,
    passed: Floats,
    points: Floats,
    changes: Floats,
    scratch: Floats,
    out: Floats,
) -> None:
    """Pair the change of slope at an edge with the slope of each other player above it."""
    edge = edges[path[depth]]
    failing, passing = scratch[0], scratch[1]
    for r in range(len(failing)):
        failing[r] = 0.0
    for q in range(len(points)):
        slope, change = failing_slope(points[q]), changes[q]
        for r in range(len(failing)):
            failing[r] += slope * change[r]
    for slot in range(edge.width):
        if slot == edge.slot:
            continue
        other = edges[path[latest[slot]]]
        for r in range(len(passing)):
            passing[r] = -failing[r]
        for q in range(len(points)):
            slope, change = passing_slope(other.share, points[q]), changes[q]
            for r in range(len(passing)):
                passing[r] += slope * change[r]
        pair, passes = out[cell(edge.player, other.player, True)], passed[latest[slot]]
        for r in range(len(pair)):
            pair[r] += failing[r] + passes[r] * passing[r]
