"""A report as one HTML file that needs nothing else. All text is shown as text."""

import re
from base64 import b64encode
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from html import escape

from engine.base.charts import Chart, rendered
from engine.base.messages import spoken


@dataclass(frozen=True)
class Heading:
    text: str


@dataclass(frozen=True)
class Highlight:
    """A paragraph that stands out."""

    text: str


@dataclass(frozen=True)
class TextTable:
    """Columns of figures are aligned to the right."""

    header: Sequence[str]
    rows: Sequence[Sequence[str]]


@dataclass(frozen=True)
class Picture:
    chart: Chart
    caption: str
    size: tuple[float, float] = (8, 4)  # in inches


Block = str | Heading | Highlight | TextTable | Picture
"""A plain string is a paragraph."""

_FIGURE = re.compile(r"[-+−±]?\d|[–-]?$")
_STYLE = """
body { font: 15px/1.5 system-ui, sans-serif; color: #1a2230; background: #fff; max-width: 62rem;
       margin: 2.5rem auto; padding: 0 1.5rem; overflow-wrap: break-word; }
h1 { font-size: 1.7rem; } h2 { font-size: 1.2rem; margin-top: 2.2rem; }
.finding { background: #e4edfd; border-radius: 8px; padding: .8rem 1rem; font-size: 1.1rem; }
.table { overflow-x: auto; } table { border-collapse: collapse; margin: .8rem 0; }
th, td { text-align: left; padding: .35rem .8rem; border-bottom: 1px solid #d3d9e2; }
th, figcaption { color: #5d697b; }
.figure { text-align: right; font-variant-numeric: tabular-nums; }
figure { margin: 1.2rem 0; break-inside: avoid; } img { max-width: 100%; }
td { white-space: pre-line; } td.figure { white-space: pre; }
@page { margin: 16mm; }
@media print, (max-width: 62rem) {
  table { font-size: 8pt; } th, td { padding: .25rem .4rem; }
  td:not(.figure) { overflow-wrap: anywhere; min-width: 4em; }
}
@media print {
  body { font-size: 10pt; margin: 0; padding: 0; } h2 { break-after: avoid; } tr { break-inside: avoid; }
  .table { overflow: visible; } .finding { border: 1px solid #d3d9e2; }
}
"""


def page(title: str, blocks: Iterable[Block]) -> str:
    body = "\n".join(map(_html, blocks))
    return f"""<!doctype html>
<html lang="{spoken().language}">
<meta charset="utf-8">
<meta name="generator" content="Kitwright">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy"
      content="default-src 'none'; img-src data:; style-src 'unsafe-inline'">
<title>{escape(title)}</title>
<style>{_STYLE}</style>
<h1>{escape(title)}</h1>
{body}
</html>
"""


def _html(block: Block) -> str:
    match block:
        case Heading(text):
            return f"<h2>{escape(text)}</h2>"
        case Highlight(text):
            return f'<p class="finding">{escape(text)}</p>'
        case TextTable():
            return _table(block)
        case Picture(chart, caption, size):
            source = f"data:image/svg+xml;base64,{b64encode(rendered(chart, 'svg', size=size)).decode()}"
            text = escape(caption)
            return f'<figure><img alt="{text}" src="{source}"><figcaption>{text}</figcaption></figure>'
        case _:
            return f"<p>{escape(block)}</p>"


def _table(table: TextTable) -> str:
    classes = [
        ' class="figure"' if all(_FIGURE.match(row[i]) for row in table.rows) else ""
        for i in range(len(table.header))
    ]

    def line(tag: str, row: Sequence[str]) -> str:
        cells = (f"<{tag}{kind}>{escape(cell)}</{tag}>" for kind, cell in zip(classes, row, strict=True))
        return f"<tr>{''.join(cells)}</tr>\n"

    rows = "".join(line("td", row) for row in table.rows)
    return f'<div class="table"><table>\n<thead>{line("th", table.header)}</thead>{rows}</table></div>'
