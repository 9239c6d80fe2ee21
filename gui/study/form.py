"""The settings of a study, as a form."""

from pathlib import Path

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QCheckBox, QComboBox, QFormLayout, QLineEdit, QScrollArea

from engine.base.messages import later, tr
from engine.study.reporting.tables import SEARCHES
from engine.study.settings import METHODS, MOST_FOLDS, MOST_NEIGHBOURS, MOST_SEED, Settings, Split, title
from engine.text.wording import capitalised, shortened
from gui.controls import STRETCH, Button, caption, column, label, panel, tip
from gui.fields import NumberField, whole_bounds

_METHODS = {
    "prefilter": later("Context decides only who may be a neighbour."),
    "dcr": later("Differential context relaxation: each of three components has its own set of attributes."),
    "dcw": later("Differential context weighting: real weights in place of DCR’s sets."),
    "item_dcr": later("DCR over similar items in place of similar users."),
    "latent": later("Regularised effects of users, items and contexts, with latent factors where they help."),
}
_SPLITS = {Split.ROWS: later("Single ratings"), Split.PAIRS: later("User–item pairs")}


class SettingsForm(QScrollArea):
    test_file_wanted = Signal(bool)

    def __init__(self) -> None:
        super().__init__()
        self.methods = {method: QCheckBox(title(method)) for method in METHODS}
        for method, box in self.methods.items():
            box.setToolTip(tip(tr(_METHODS[method])))
        self.search, self.split = QComboBox(), QComboBox()
        self.search.addItems([capitalised(tr(name)) for name in SEARCHES.values()])
        self.split.addItems(list(map(tr, _SPLITS.values())))
        self.neighbours = NumberField(whole_bounds(0, MOST_NEIGHBOURS), empty=0, placeholder=tr("All"))
        self.folds = NumberField(whole_bounds(2, MOST_FOLDS), empty=Settings().folds)
        self.seed = NumberField(whole_bounds(0, MOST_SEED), empty=0)
        self.relaxation = QLineEdit(placeholderText=tr("Found by search"))
        self.all_rows = QCheckBox(tr("Score every row of a large file"))
        self._has_test_file = False
        self.test_file = Button("", lambda: self.test_file_wanted.emit(not self._has_test_file))
        form = QFormLayout(verticalSpacing=6)
        for name, field, hint in (
            (
                tr("Search"),
                self.search,
                tr("Automatic is exhaustive where that is quick, and otherwise a swarm."),
            ),
            (
                tr("Relaxation"),
                self.relaxation,
                tr("Three sets of columns, C1;C2;C3, as in a,b;c; in place of a search."),
            ),
            (
                tr("Neighbours"),
                self.neighbours,
                tr("How many similar users, or items, make a prediction. 0 is all."),
            ),
            (tr("Folds"), self.folds, tr("Each is tested once, after a search on the others.")),
            (
                tr("Hold out"),
                self.split,
                tr("With pairs, no user is tested on an item that the user rated in training."),
            ),
            (tr("Test file"), self.test_file, tr("Test on another file in place of cross-validation.")),
            (tr("Seed"), self.seed, tr("The same seed gives the same study.")),
        ):
            form.addRow(name, field)
            field.setToolTip(tip(hint))
            field.setAccessibleName(name)
        self.all_rows.setToolTip(
            tip(tr("Past 100,000 ratings, a study otherwise scores a sample of the users."))
        )
        methods = column(label(tr("Methods"), "heading"), *self.methods.values(), spacing=5)
        always = label(tr("Plain baselines and standard CF always run."), "muted", wrap=True)
        protocol = (label(tr("Protocol"), "heading"), form, self.all_rows)
        self.setWidget(panel(column(methods, always, *protocol, STRETCH, spacing=10, margin=12)))
        self.setWidgetResizable(True)
        self.setFixedWidth(310)
        self.show_settings(Settings())
        self.show_test_file("")

    def settings(self) -> Settings:
        return Settings(
            tuple(method for method, box in self.methods.items() if box.isChecked()),
            list(SEARCHES)[self.search.currentIndex()],
            int(self.neighbours.number) or None,
            int(self.folds.number),
            list(_SPLITS)[self.split.currentIndex()],
            int(self.seed.number),
            self.relaxation.text().strip() or None,
            self.all_rows.isChecked(),
        )

    def show_settings(self, settings: Settings) -> None:
        for method, box in self.methods.items():
            box.setChecked(method in settings.methods)
        self.search.setCurrentIndex(list(SEARCHES).index(settings.search))
        self.neighbours.show_value(settings.neighbours or 0)
        self.folds.show_value(settings.folds)
        self.split.setCurrentIndex(list(_SPLITS).index(settings.split))
        self.seed.show_value(settings.seed)
        self.relaxation.setText(settings.relaxation or "")
        self.all_rows.setChecked(settings.all_rows)

    def show_test_file(self, file: str) -> None:
        self._has_test_file = bool(file)
        self.test_file.setText(
            caption(tr("Remove {name}", name=shortened(Path(file).name, 16))) if file else tr("Choose…")
        )
        self.folds.setEnabled(not file)
