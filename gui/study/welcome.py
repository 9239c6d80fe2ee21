"""What the tab shows before any ratings are open."""

from collections.abc import Callable

from PySide6.QtWidgets import QWidget

from engine.base.messages import later, tr
from gui.controls import STRETCH, Button, column, label, panel, row

_PURPOSE = later(
    "Open a table with a user, an item and a rating in each row, and columns for the "
    "circumstances. Kitwright finds which of those improve predictions, where, and "
    "whether the gain is real."
)
_FILES = later("CSV, TSV, Excel or CARSKit’s one-hot layout. The example holds synthetic ratings of food.")


class StudyWelcome(QWidget):
    def __init__(self, open_file: Callable[[], object], open_example: Callable[[], object]) -> None:
        super().__init__()
        self.example = Button(tr("Try the example"), open_example, icon="spark")
        content = column(
            label(tr("Which contexts matter in your ratings?"), "title"),
            label(tr(_PURPOSE), wrap=True),
            row(Button(tr("Open ratings…"), open_file, icon="folder", role="primary"), self.example, STRETCH),
            label(tr(_FILES), "muted", wrap=True),
            spacing=14,
            margin=28,
        )
        card = panel(content)
        card.setFixedWidth(560)
        self.setLayout(column(STRETCH, row(STRETCH, card, STRETCH), STRETCH))
