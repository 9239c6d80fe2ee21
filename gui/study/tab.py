"""The Context study tab: load ratings, check the roles, run, read and try the result."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar

from PySide6.QtGui import QAction
from PySide6.QtWidgets import QStackedWidget, QTabWidget, QWidget

from engine.base.errors import KitwrightError
from engine.base.messages import later, tr
from engine.base.progress import Report
from engine.study.reporting import tables
from engine.study.results import EXAMPLE_FILE, Convergence, Source, Study
from engine.study.settings import SAVED_SUFFIX
from engine.tables.importing import Reading
from engine.text.wording import shortened
from gui.controls import STRETCH, Banner, BusyBar, Button, action, column, label, panel, row
from gui.fields import commit_all
from gui.notices import Notices
from gui.slices import Slices
from gui.study import files
from gui.study.columns import ColumnsView
from gui.study.form import FILES, SettingsForm
from gui.study.results import DetailsView, ResultsView
from gui.study.trying import TryView
from gui.study.values import ValuesView
from gui.study.welcome import StudyWelcome
from gui.tab import Tab
from gui.tasks import TaskRunner

if TYPE_CHECKING:
    from engine.study.predictions import Predictions
    from gui.study.loaded import Loaded


V = TypeVar("V", bound=QWidget)
SET_UP, RESULTS, VALUES, DETAILS, TRYING = range(5)
_PAGES = (later("Set up"), later("Results"), later("Values"), later("Details"), later("Try it"))


class StudyTab(Tab):
    """The views on its pages are made in idle time, or when they are needed before that."""

    def __init__(self) -> None:
        super().__init__()
        self.loaded: Loaded | None = None
        self.study: Study | None = None
        self._predictions: Predictions | None = None
        self._unsaved = self._running = self._can_try = False
        self.runner, self.banner = TaskRunner(self), Banner()
        self._name, self._size = label(role="title"), label(role="muted")
        self.reread = Button(
            tr("Read as…"), self._read_again, hint=tr("Another sheet, encoding or header row")
        )
        opening = Button(
            tr("Open…"), self._choose_file, icon="folder", hint=tr("Open ratings or a saved study")
        )
        self.save_button = Button(
            tr("Save…"), self.save, icon="save", hint=tr("Save the settings and the results")
        )
        self.export_button = Button(
            tr("Export…"), self.export, icon="document", hint=tr("As HTML, CSV or an image")
        )
        self.run_button = Button(tr("Run study"), self.run, icon="play", role="primary", keys="F5")
        self.pages = QTabWidget()
        self.pages.tabBar().setAccessibleName(tr("Pages"))
        self._layouts = [row() for _ in _PAGES]
        for layout, name in zip(self._layouts, _PAGES, strict=True):
            layout.setContentsMargins(0, 8, 0, 0)
            self.pages.addTab(panel(layout, ""), tr(name))

        buttons = (opening, self.save_button, self.export_button, self.run_button)
        self._header = panel(row(self._name, self._size, STRETCH, self.reread, *buttons, spacing=10), "")
        self._stack = QStackedWidget()
        self.welcome = StudyWelcome(self._choose_file, self.open_example)
        self._stack.addWidget(self.welcome)
        self._stack.addWidget(self.pages)
        self.busy = BusyBar(self.runner)
        self.setLayout(column(self._header, self._stack, spacing=6, margin=12))
        Notices(self, self.banner, self.busy)
        self._action(tr("Open ratings or a study…"), self._choose_file)
        self._action(tr("Open the example ratings"), self.open_example)
        self._buttons_of = {
            self._action(tr("Run study"), self.run, "F5"): self.run_button,
            self._action(tr("Save study…"), self.save, "Ctrl+S"): self.save_button,
            self._action(tr("Export study…"), self.export, "Ctrl+E"): self.export_button,
        }
        self.runner.reported.connect(self._follow)
        self.runner.failed.connect(self._fail)
        self.runner.cancelled.connect(self._fail)
        self._refresh()
        Slices(self, self._prepare_views())

    def _prepare_views(self) -> Iterator[object]:
        for name in ("columns", "form", "results", "values", "details", "trying"):
            yield (view := getattr(self, name))
            view.ensurePolished()
            yield view.sizeHint()

    def _install(self, page: int, view: V, place: int = -1) -> V:
        self._layouts[page].insertWidget(place, view)
        return view

    @cached_property
    def columns(self) -> ColumnsView:
        view = ColumnsView()
        view.role_chosen.connect(lambda *choice: self._edit(lambda now: now.with_role(*choice)))
        view.binning_chosen.connect(lambda *choice: self._edit(lambda now: now.with_binning(*choice)))
        return self._install(SET_UP, view, 0)

    @cached_property
    def form(self) -> SettingsForm:
        form = SettingsForm()
        form.file_wanted.connect(self._change_file)
        form.source_changed.connect(self._reload)
        return self._install(SET_UP, form)

    @cached_property
    def results(self) -> ResultsView:
        return self._install(RESULTS, ResultsView())

    @cached_property
    def values(self) -> ValuesView:
        return self._install(VALUES, ValuesView())

    @cached_property
    def details(self) -> DetailsView:
        view = DetailsView()
        view.export_wanted.connect(self._export_table)
        return self._install(DETAILS, view)

    @cached_property
    def trying(self) -> TryView:
        return self._install(TRYING, TryView())

    def _action(self, text: str, triggered: Callable[[], object], *keys: str) -> QAction:
        self.file_actions.append(entry := action(self, text, triggered, *keys))
        return entry

    def _refresh(self) -> None:
        loaded, study, idle = self.loaded, self.study, not self._running
        source = loaded.tables.source if loaded else study.source if study else None
        self._header.setVisible(source is not None)
        self._stack.setCurrentIndex(source is not None)
        self._name.setText(shortened(Path(source.file).name, 36) if source else "")
        self.reread.setEnabled(idle and loaded is not None)
        ratings = loaded.data.ratings if loaded and loaded.data else None
        self._size.setText(
            tables.size(len(ratings), ratings.users, ratings.items, ratings.implicit) if ratings else ""
        )
        self.run_button.setEnabled(idle and loaded is not None and not loaded.problem)
        self.save_button.setEnabled(idle and study is not None)
        self.export_button.setEnabled(idle and study is not None)
        for entry, button in self._buttons_of.items():
            entry.setEnabled(button.isEnabled())
        finished = idle and study is not None

        has_values = finished and bool(study and study.values)
        for page, usable in enumerate(
            (True, finished or not idle, has_values, finished, finished and self._can_try)
        ):
            self.pages.setTabEnabled(page, usable)
        if set_up := self.pages.widget(SET_UP):
            set_up.setEnabled(idle)

    def _choose_file(self) -> None:
        if path := files.ask_for_ratings(self):
            self.open(path)

    def open(self, path: Path) -> None:
        if not path.name.lower().endswith(SAVED_SUFFIX):
            self._preview(Source(str(path)))
        elif self._make_room():
            self.runner.run(lambda _: files.reopen(path), lambda found: self._reopened(*found), key="load")

    def open_example(self) -> None:
        if self._make_room():
            self.runner.run(lambda _: files.load(Source(str(EXAMPLE_FILE))), self._opened, key="load")

    def _preview(self, source: Source) -> None:
        from engine.study.loading.sources import RatedTable
        from gui.study.loaded import imported
        from gui.study.preview import RatingPreview

        def take(reading: Reading[RatedTable]) -> None:
            if self._make_room():
                self.runner.run(lambda _: imported(reading), self._opened, key="load")

        RatingPreview(self, source, take).open()

    def _make_room(self) -> bool:
        if not self.may_close():
            return False
        self.runner.drop("run")
        self._fail()
        return True

    def _opened(self, loaded: "Loaded | None") -> None:
        self.runner.drop("run")  # one that was started on the old file while this one loaded
        self.study, self._predictions, self._unsaved, self._running = None, None, False, False
        self.form.relaxation.clear()
        self._show_file(loaded)
        self.pages.setCurrentIndex(SET_UP)

    def _show_file(self, loaded: "Loaded | None") -> None:
        self.loaded = loaded
        self.banner.clear()
        self.columns.show_file(loaded)
        self.form.show_source(loaded.tables.source if loaded else Source(""))
        self._refresh()

    def _reopened(self, study: Study, loaded: "Loaded | str") -> None:
        self._opened(None if isinstance(loaded, str) else loaded)
        self.form.show_settings(study.settings)
        self._show_study(study, self.loaded)
        if isinstance(loaded, str):
            self.banner.say(
                tr("{loaded} The results are shown, but cannot be run again or tried.", loaded=loaded),
                "warning",
            )

    def _edit(self, change: Callable[["Loaded"], "Loaded"]) -> None:
        if self.loaded:
            edited = change(self.loaded)
            self._checked(edited)
            self.runner.run(lambda _: edited.checked(), self._checked, key="roles")

    def _checked(self, loaded: "Loaded") -> None:
        if self.loaded and self.loaded.tables is loaded.tables:
            self.loaded = loaded
            self.columns.show_roles(loaded)
            self._refresh()

    def _read_again(self) -> None:
        if self.loaded:
            self._preview(self.loaded.tables.source)

    def _change_file(self, name: str, wanted: bool) -> None:
        path = files.ask_for_table(self, tr(FILES[name])) if wanted else None
        if self.loaded and (path or not wanted):
            change: dict[str, Any] = {name: str(path or "")}
            self._reload(replace(self.loaded.tables.source, **change))

    def _reload(self, source: Source) -> None:
        if self.loaded:
            source, roles = replace(source, digest=""), self.loaded.roles
            self.runner.run(lambda _: files.load(source, roles), self._show_file, key="load")

    def run(self) -> None:
        loaded, settings = self.loaded, self.form.settings()
        if loaded is None or self._running or not commit_all(self.form):
            return

        def done(found: tuple[Study, "Loaded", "Predictions"]) -> None:
            study, studied, self._predictions = found
            self._unsaved = not loaded.is_example
            self._show_study(study, studied)

        self._running = True
        self.banner.clear()
        self.results.begin()
        self._refresh()
        self.pages.setCurrentIndex(RESULTS)
        self.runner.run(lambda progress: loaded.studied(settings, progress), done, key="run")

    def _follow(self, report: Report) -> None:
        if isinstance(report.detail, Convergence):
            self.results.follow(report.detail)

    def _fail(self, message: str = "") -> None:
        """Goes back to the last study that finished, if there is one."""
        if message:
            self.banner.error(message)
        if self._running:
            self._running = False
            if self.study:
                self.results.show_study(self.study)
            self._refresh()
            self.pages.setCurrentIndex(SET_UP)

    def _show_study(self, study: Study, loaded: "Loaded | None") -> None:
        self.study, self._running = study, False
        self.results.show_study(study)
        self.values.show_study(study)
        self.details.show_study(study)
        self.details.predictions.setEnabled(self._predictions is not None)
        self._can_try = bool(loaded and loaded.data and study.outcome(study.verdict.method).choices)
        if self._can_try and loaded and loaded.data:
            self.trying.show_study(study, loaded.data)
        self._refresh()
        self.pages.setCurrentIndex(RESULTS)

    def save(self) -> None:
        if self.study and (path := files.ask_where_to_save(self, self.study)):
            self.write(path)

    def export(self) -> None:
        if self.study and (path := files.ask_where_to_export(self, self.study)):
            self.write(path)

    def _export_table(self, of_predictions: bool) -> None:
        study, predictions = self.study, self._predictions if of_predictions else None
        ending = "-predictions.csv" if of_predictions else "-folds.csv"
        if study and (path := files.ask_where_to_export_table(self, study, ending)):
            self.runner.run(
                lambda _: files.export_table(study, predictions, path),
                lambda _: self.banner.say(tr("Wrote {path}.", path=path), "good"),
            )

    def write(self, path: Path) -> None:
        """Saves or exports, as the name's ending says."""
        study = self.study

        def done(_: object) -> None:
            self._unsaved &= not (study is self.study and path.name.lower().endswith(SAVED_SUFFIX))
            self.banner.say(tr("Wrote {path}.", path=path), "good")

        if study:
            self.runner.run(lambda _: files.export(study, path), done)

    def may_close(self) -> bool:
        try:
            return not (self._unsaved and self.study) or files.saved_or_discarded(self, self.study)
        except KitwrightError as error:
            self.banner.error(str(error))
            return False
