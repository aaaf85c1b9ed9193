"""A timeline's plot, as SVG. It takes the color of the text around it, in light and in dark."""

from collections.abc import Sequence
from xml.etree.ElementTree import Element, SubElement, tostring

import polars as pl

from wordkin.exchange.exports.base import printable

_BAR, _SHIFT = "#2b8a9c", "#c8602f"
_LEAST_WIDTH, _LEAST_COLUMN, _HEIGHT, _TOP, _MARGIN = 720, 36, 170, 62, 16
_LETTER = 8  # the width of one, roughly
_LONGEST_LABEL = 24


def timeline_svg(title: str, periods: pl.DataFrame, shifts: Sequence[str]) -> str:
    """Draw a bar for each row of `Timeline.to_frame`, and mark the periods named in `shifts`."""
    title = pl.select(printable(pl.lit(title))).item()
    labels = periods.select(printable(pl.col("period").str.head(_LONGEST_LABEL))).to_series()
    width = max(_LEAST_COLUMN, _LEAST_WIDTH // periods.height)
    longest = _LETTER * max(map(len, labels))
    slant = longest * 3 // 4 if longest > width - 2 else 0
    left, base = max(_MARGIN, slant - width // 2 + _MARGIN), _TOP + _HEIGHT
    size = left + width * periods.height + _MARGIN, base + slant + 58
    root = Element("svg", xmlns="http://www.w3.org/2000/svg", role="img", fill="currentColor")
    _set(root, viewBox=f"0 0 {size[0]} {size[1]}", width=size[0], height=size[1])
    _set(root, font_family="system-ui, sans-serif", font_size=12, text_anchor="middle")
    _add(root, "title", title)
    _add(root, "text", title, x=left, y=18, font_size=14, text_anchor="start")
    most = max(periods["per_million"].fill_null(0)) or 1
    for at, (row, label) in enumerate(zip(periods.to_dicts(), labels, strict=True)):
        middle, rate = left + width * at + width // 2, row["per_million"]
        height, bar = round(_HEIGHT * (rate or 0) / most, 1), min(width - 10, 64)
        look = {"fill": "none", "stroke_dasharray": "3 2"} if row["thin"] else {"fill": _BAR}
        place = {"x": middle - bar / 2, "y": base - height, "width": bar, "height": height}
        _add(root, "rect", "", stroke=_BAR, **place, **look)
        if rate is not None:
            figure = f"{rate:,.{0 if rate >= 10 or not rate else 1}f}"
            _add(root, "text", figure, x=middle, y=base - height - 5)
        if row["period"] in shifts:
            _add(root, "path", "", d=_diamond(middle, base - height - 27), fill=_SHIFT)
        text = _add(root, "text", label, x=middle, y=base + 17)
        if slant:
            _set(text, text_anchor="end", transform=f"rotate(-45 {middle} {base + 13})")
    _add(root, "path", "", d=f"M{left} {base}h{width * periods.height}", stroke="currentColor")
    y = size[1] - 12
    _add(root, "path", "", d=_diamond(left + 6, y - 4), fill=_SHIFT)
    _add(
        root,
        "text",
        "its neighbors differ by more than chance",
        x=left + 18,
        y=y,
        text_anchor="start",
    )
    hollow = {"fill": "none", "stroke": _BAR, "stroke_dasharray": "3 2"}
    _add(root, "rect", "", x=left + 290, y=y - 10, width=12, height=12, **hollow)
    _add(root, "text", "too little text to judge", x=left + 308, y=y, text_anchor="start")
    return tostring(root, "unicode")


def _diamond(x: float, y: float) -> str:
    return f"M{x} {y - 6}l6 6l-6 6l-6 -6z"


def _add(parent: Element, name: str, text: str, /, **attributes: object) -> Element:
    element = SubElement(parent, name)
    element.text = text
    _set(element, **attributes)
    return element


def _set(element: Element, **attributes: object) -> None:
    element.attrib.update({k.replace("_", "-"): str(value) for k, value in attributes.items()})
