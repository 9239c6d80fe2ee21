"""Charts in one style, for the window, for reports and for image files.

A chart is a function that draws on an empty figure, so it can be drawn again at any size and in any theme.
"""

import io
import threading
import warnings
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any

from engine.base import messages
from engine.base.errors import InputError
from engine.base.writing import write_output

if TYPE_CHECKING:
    from matplotlib.figure import Figure

IMAGE_SUFFIXES = (".png", ".svg", ".pdf")


@dataclass(frozen=True)
class Ink:
    """A chart's colours; by default, those for paper. `series` are taken in turn by lines and bars."""

    surface: str = "#ffffff"
    text: str = "#1a2230"
    muted: str = "#5d697b"
    border: str = "#d3d9e2"
    series: tuple[str, ...] = ("#1f5fd6", "#c26a00", "#0f7350", "#8a46c2", "#b8262d", "#5d697b")


PAPER = Ink()
Chart = Callable[["Figure", Ink], object]

# Matplotlib's settings are global, and it reads them until the last tick is drawn.
_drawing = threading.Lock()
# DejaVu Sans, which Matplotlib brings along, has no East Asian scripts.
_FALLBACK_FONTS = (
    "Noto Sans CJK JP",
    "Microsoft YaHei",
    "Malgun Gothic",
    "Hiragino Sans",
    "Arial Unicode MS",
)


def rendered(
    chart: Chart, kind: str = "png", *, ink: Ink = PAPER, size: tuple[float, float] = (8, 4), dpi: float = 200
) -> bytes:
    """The chart as an image of `size` inches. Any thread may call this.

    Dollar signs are plain text, so a logarithmic axis needs a formatter other than the default.
    """
    with _drawing:
        from matplotlib import rc_context
        from matplotlib.figure import Figure

        with rc_context(_style(ink)), warnings.catch_warnings():
            warnings.filterwarnings("ignore", "Glyph .* missing|constrained_layout not applied")
            figure = Figure(size, dpi, layout="constrained")
            chart(figure, ink)
            _use_decimal_mark(figure)
            image = io.BytesIO()
            figure.savefig(image, format=kind, metadata={"Date": None} if kind == "svg" else None)
    return image.getvalue()


def save_chart(chart: Chart, path: Path, size: tuple[float, float] = (8, 4)) -> None:
    if path.suffix.lower() not in IMAGE_SUFFIXES:
        raise InputError("this is not an image's name", file=path, mend="End it in .png, .svg or .pdf.")
    write_output(path, rendered(chart, path.suffix.lower()[1:], size=size))


def _use_decimal_mark(figure: "Figure") -> None:
    """On the axes that Matplotlib numbers itself, where it always writes a point."""
    from matplotlib.ticker import ScalarFormatter

    class Marked(ScalarFormatter):
        def __call__(self, x: float, pos: int | None = None) -> str:
            return super().__call__(x, pos).replace(".", messages.figure(0.5)[1])

    for axis in (axis for axes in figure.axes for axis in (axes.xaxis, axes.yaxis)):
        if type(axis.get_major_formatter()) is ScalarFormatter:
            axis.set_major_formatter(Marked())


def _style(ink: Ink) -> dict[Any, Any]:
    from matplotlib.font_manager import get_font_names
    from matplotlib.rcsetup import cycler

    installed = get_font_names()
    return {
        **dict.fromkeys(("figure.facecolor", "axes.facecolor"), ink.surface),
        **dict.fromkeys(("text.color", "xtick.labelcolor", "ytick.labelcolor"), ink.text),
        **dict.fromkeys(("axes.edgecolor", "grid.color", "xtick.color", "ytick.color"), ink.border),
        **dict.fromkeys(("text.parse_math", "text.usetex", "axes.formatter.useoffset"), False),
        **dict.fromkeys(("axes.spines.top", "axes.spines.right", "legend.frameon"), False),
        "axes.labelcolor": ink.muted,
        "axes.prop_cycle": cycler(color=ink.series),
        "axes.axisbelow": True,
        "axes.titlelocation": "left",
        "axes.titlesize": 10,
        "axes.titleweight": "bold",
        "font.family": ["DejaVu Sans", *(font for font in _FALLBACK_FONTS if font in installed)],
        "font.size": 9,
        "grid.linewidth": 0.6,
        "svg.hashsalt": "kitwright",
    }
