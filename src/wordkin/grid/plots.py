"""Plots, as the bytes of their files."""

import io
import math
import warnings
from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from importlib.util import find_spec
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from matplotlib.figure import Figure

Line = tuple[Sequence[Any], Sequence[float | None]]

_STYLE: Any = {
    "text.parse_math": False,  # words stay text
    "svg.hashsalt": "wordkin",  # the same bytes on every run
    "font.size": 9,
    "axes.spines.top": False,
    "axes.spines.right": False,
}
_UNDATED: dict[str, Any] = {"svg": {"Date": None}, "pdf": {"CreationDate": None}}
_ACROSS, _WIDTH, _HEIGHT = 3, 3.5, 2.9
_MARKERS = "os^Dv<>P*X"


def can_plot() -> bool:
    return find_spec("matplotlib") is not None


class Plot(ABC):
    def render(self) -> dict[str, bytes]:
        """Draw the plot as SVG, for the page, and as PDF, for LaTeX."""
        import matplotlib
        from matplotlib.figure import Figure

        # A word in a script that the font lacks is no reason to alarm anyone.
        with matplotlib.rc_context(_STYLE), warnings.catch_warnings(action="ignore"):
            figure = Figure(layout="constrained")
            self.draw(figure)
            files = {format_: io.BytesIO() for format_ in _UNDATED}
            for format_, file in files.items():
                figure.savefig(file, format=format_, metadata=_UNDATED[format_])
        return {format_: file.getvalue() for format_, file in files.items()}

    @abstractmethod
    def draw(self, figure: "Figure") -> None: ...


@dataclass(frozen=True)
class Lines(Plot):
    """Panels of named lines under one legend. Numbers along x get a logarithmic scale."""

    x_label: str
    panels: Mapping[str, Mapping[str, Line]]
    y_label: str = ""

    def draw(self, figure: "Figure") -> None:
        names = list(dict.fromkeys(name for lines in self.panels.values() for name in lines))
        *panels, legend = _panels(figure, len(self.panels) + 1)
        handles = {}
        for axes, (title, lines) in zip(panels, self.panels.items(), strict=True):
            axes.set(title=title, xlabel=self.x_label, ylabel=self.y_label)
            axes.grid(alpha=0.3)
            for name, (x, y) in lines.items():
                number, labelled = names.index(name), isinstance(x[0], str)
                marker = _MARKERS[number % len(_MARKERS)] if labelled else ""
                values = [math.nan if value is None else value for value in y]
                (handles[name],) = axes.plot(x, values, f"C{number}", marker=marker, markersize=4)
                if not labelled:
                    axes.set_xscale("log")
                    axes.xaxis.set_major_formatter("{x:,.0f}")
                    axes.tick_params(which="minor", labelbottom=False)
        legend.axis("off")
        legend.legend([handles[name] for name in names], names, loc="center", frameon=False)


@dataclass(frozen=True)
class Bars(Plot):
    """Panels of (label, value, spread)."""

    x_label: str
    panels: Mapping[str, Sequence[tuple[Any, ...]]]

    def draw(self, figure: "Figure") -> None:
        panels = _panels(figure, len(self.panels))
        for axes, (title, bars) in zip(panels, self.panels.items(), strict=True):
            labels, values, spreads = zip(*reversed(bars), strict=True)
            axes.barh(labels, values, 0.6, xerr=[spread or 0 for spread in spreads], ecolor="0.3")
            axes.set(title=title, xlabel=self.x_label, xlim=(0, 1))


def _panels(figure: "Figure", number: int) -> list[Any]:
    across, down = min(number, _ACROSS), math.ceil(number / _ACROSS)
    figure.set_size_inches(_WIDTH * across, _HEIGHT * down)
    return [figure.add_subplot(down, across, at + 1) for at in range(number)]
