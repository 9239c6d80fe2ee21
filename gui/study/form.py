"""The settings of a study, as a form."""

from dataclasses import replace
from functools import partial
from pathlib import Path

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QCheckBox, QComboBox, QFormLayout, QLineEdit, QScrollArea

from engine.base.messages import later, tr
from engine.study.reporting.tables import SEARCHES
from engine.study.results import Source
from engine.study.settings import (
    METHODS,
    MOST_FOLDS,
    MOST_NEIGHBOURS,
    MOST_SEED,
    MOST_SHRINKAGE,
    Settings,
    Similarity,
    Split,
    title,
)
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
_SPLITS = {
    Split.ROWS: later("Single ratings"),
    Split.PAIRS: later("User–item pairs"),
    Split.TIME: later("The latest fifth"),
}
_SIMILARITIES = {
    Similarity.PEARSON: later("Pearson"),
    Similarity.COSINE: later("Cosine"),
    Similarity.MSD: later("Squared difference"),
}
FILES = {
    "user_file": later("Users’ file"),
    "item_file": later("Items’ file"),
    "test_file": later("Test file"),
}


class SettingsForm(QScrollArea):
    file_wanted = Signal(str, bool)  # a field of the source, and whether to choose its file or to remove it
    source_changed = Signal(object)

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
        self.similarity = QComboBox()
        self.similarity.addItems(list(map(tr, _SIMILARITIES.values())))
        self.shrinkage = NumberField(whole_bounds(0, MOST_SHRINKAGE), empty=0)
        self._source = Source("")
        self.files = {name: Button("", partial(self._want_file, name)) for name in FILES}
        self.implicit = QCheckBox(tr("Rows are events, not ratings"))
        self.implicit.setToolTip(
            tip(tr("Such as purchases or plays. A rating column then holds their counts."))
        )
        self.implicit.clicked.connect(self._change_source)
        self.missing = QLineEdit(placeholderText=tr("Such as -1; ?"))
        self.missing.editingFinished.connect(self._change_source)
        data, form = QFormLayout(verticalSpacing=6), QFormLayout(verticalSpacing=6)
        users, items = FILES["user_file"], FILES["item_file"]
        in_data = (self.missing, self.files["user_file"], self.files["item_file"])
        for name, field, hint in (
            (tr("Missing"), self.missing, tr("Values that mean missing, with semicolons between them.")),
            (tr(users), self.files["user_file"], tr("A table of the users’ features.")),
            (
                tr(items),
                self.files["item_file"],
                tr("A table of the items’ features and titles."),
            ),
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
            (tr("Similarity"), self.similarity, tr("How alike two users, or items, are taken to be.")),
            (
                tr("Shrinkage"),
                self.shrinkage,
                tr("Discounts similarities and means that rest on about this few ratings."),
            ),
            (tr("Folds"), self.folds, tr("Each is tested once, after a search on the others.")),
            (
                tr("Hold out"),
                self.split,
                tr("With pairs, no user is tested on an item that the user rated in training."),
            ),
            (
                tr("Test file"),
                self.files["test_file"],
                tr("Test on another file in place of cross-validation."),
            ),
            (tr("Seed"), self.seed, tr("The same seed gives the same study.")),
        ):
            (data if field in in_data else form).addRow(name, field)
            field.setToolTip(tip(hint))
            field.setAccessibleName(name)
        self.all_rows.setToolTip(
            tip(tr("Past 100,000 ratings, a study otherwise scores a sample of the users."))
        )
        methods = column(label(tr("Methods"), "heading"), *self.methods.values(), spacing=5)
        always = label(tr("Plain baselines and standard CF always run."), "muted", wrap=True)
        protocol = (label(tr("Protocol"), "heading"), form, self.all_rows)
        self.setWidget(
            panel(
                column(
                    label(tr("Data"), "heading"),
                    self.implicit,
                    data,
                    methods,
                    always,
                    *protocol,
                    STRETCH,
                    spacing=8,
                    margin=12,
                )
            )
        )
        self.setWidgetResizable(True)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.setFixedWidth(340)
        self.show_settings(Settings())
        self.show_source(self._source)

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
            list(_SIMILARITIES)[self.similarity.currentIndex()],
            int(self.shrinkage.number),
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
        self.similarity.setCurrentIndex(list(_SIMILARITIES).index(settings.similarity))
        self.shrinkage.show_value(settings.shrinkage)

    def show_source(self, source: Source) -> None:
        self._source = source
        for name, button in self.files.items():
            file = Path(source.files.get(name, "")).name
            button.setText(caption(tr("Remove {name}", name=shortened(file, 16))) if file else tr("Choose…"))
        self.folds.setEnabled(not source.test_file)
        self.implicit.setChecked(source.implicit)
        self.missing.setText("; ".join(filter(None, source.missing)))

    def _want_file(self, name: str) -> None:
        self.file_wanted.emit(name, name not in self._source.files)

    def _change_source(self) -> None:
        missing = tuple(filter(None, map(str.strip, self.missing.text().split(";"))))
        if missing == tuple(filter(None, self._source.missing)):
            missing = self._source.missing
        elif not missing:
            missing = ("",)  # clearing the field says that no value means missing
        source = replace(self._source, implicit=self.implicit.isChecked(), missing=missing)
        if source != self._source:
            self._source = source
            self.source_changed.emit(source)
