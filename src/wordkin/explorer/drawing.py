"""Geometry for the pages' bars and for the graph of a neighborhood."""

import math
from collections import defaultdict
from collections.abc import Sequence
from typing import Any, NamedTuple

# Half the width and height of the ring, which leave room for labels in the graph's view box.
_WIDE, _HIGH = 175, 195
_NEAREST = 0.74


class Node(NamedTuple):
    word: str
    sense: int
    x: int
    y: int
    radius: int
    side: int


def share(value: float, whole: float) -> int:
    """A bar's length, in percent."""
    return max(0, min(100, round(100 * value / whole))) if whole else 0


def ring(
    neighbors: Sequence[dict[str, Any]], links: Sequence[tuple[int, int]]
) -> tuple[list[Node], dict[int, str]]:
    """Place neighbors around their word: nearer for a better rank, larger for a greater count.

    Each has a line of its own on the left or the right, so labels never collide. The links
    come as an SVG path for each sense.
    """
    order = _seriated([neighbor["sense"] for neighbor in neighbors], links)
    lines, nodes = (len(order) + 1) // 2, {}
    most = math.log(2 + max((neighbor["count"] for neighbor in neighbors), default=0))
    for place, at in enumerate(order):
        side, line = (1, place) if place < lines else (-1, 2 * lines - 1 - place)
        height = (2 * line + 1) / lines - 1
        reach = _NEAREST + (1 - _NEAREST) * at / len(order)
        x = side * _WIDE * reach * math.sqrt(1 - 0.9 * height**2)
        word = neighbors[at]
        radius = round(2 + 8 * (math.log(2 + word["count"]) / most) ** 2)
        nodes[at] = Node(word["word"], word["sense"], round(x), round(height * _HIGH), radius, side)
    paths: dict[int, str] = defaultdict(str)
    for a, b in ((nodes[a], nodes[b]) for a, b in links):
        paths[a.sense] += f"M{a.x} {a.y}Q{(a.x + b.x) // 4} {(a.y + b.y) // 3} {b.x} {b.y}"
    return [nodes[at] for at in sorted(nodes)], paths


def _seriated(senses: list[int], links: Sequence[tuple[int, int]]) -> list[int]:
    """An order that keeps each sense together, and within it, linked words side by side."""
    linked: list[set[int]] = [{at} for at in range(len(senses))]
    for a, b in links:
        linked[a].add(b)
        linked[b].add(a)
    left, order = list(range(len(senses))), list[int]()
    while left:
        last = linked[order[-1]] if order else set()
        order.append(min(left, key=lambda at: (senses[at], -len(linked[at] & last), at)))
        left.remove(order[-1])
    return order
