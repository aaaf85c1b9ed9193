"""The cells of a grid: one label from each axis."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass

from wordkin.core.errors import unknown

Label = str | int | float | bool
# For some axes, the label or labels that a cell must have.
Where = dict[str, Label | list[Label]]
Axes = Mapping[str, Sequence[str]]


@dataclass(frozen=True, eq=False)
class Cell:
    labels: dict[str, str]

    def fits(self, where: Where) -> bool:
        return all(
            self.labels[axis].lower() in map(str.lower, _labels(wanted))
            for axis, wanted in where.items()
        )

    def name(self, axes: Iterable[str] | None = None) -> str:
        """Join the labels on some axes. A number or truth value is shown as axis=value."""
        labels = {axis: self.labels[axis] for axis in (self.labels if axes is None else axes)}
        return " ".join(
            f"{axis}={label}" if label[:1].isdigit() or label in ("true", "false") else label
            for axis, label in labels.items()
        )


def label_of(value: object) -> str:
    return str(value).lower() if isinstance(value, bool) else str(value)


def check_where(where: Where, axes: Axes) -> None:
    for axis, wanted in where.items():
        check_axes([axis], axes)
        for label in _labels(wanted):
            if label.lower() not in map(str.lower, axes[axis]):
                raise unknown(f"choice of {axis}", label, axes[axis])


def check_axes(names: Iterable[str], known: Iterable[str]) -> None:
    for name in names:
        if name not in known:
            raise unknown("axis", name, known)


def varying(cells: Sequence[Cell]) -> list[str]:
    """List the axes on which these cells differ."""
    axes = cells[0].labels if cells else {}
    return [axis for axis in axes if len({cell.labels[axis] for cell in cells}) > 1]


def _labels(wanted: Label | list[Label]) -> list[str]:
    return [label_of(label) for label in (wanted if isinstance(wanted, list) else [wanted])]
