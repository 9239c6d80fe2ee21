"""What the window remembers between runs: its layout, its theme, recent files and their recommenders."""

from pathlib import Path

from PySide6.QtCore import QByteArray, QSettings
from PySide6.QtWidgets import QSplitter, QWidget

from engine.base.files import user_folder
from engine.base.messages import LANGUAGES

_RECENT = 10


class Preferences:
    def __init__(self) -> None:
        self._store = QSettings(str(user_folder("settings") / "window.ini"), QSettings.Format.IniFormat)

    @property
    def scheme(self) -> str:
        return str(self._store.value("scheme", "system"))

    @scheme.setter
    def scheme(self, scheme: str) -> None:
        self._store.setValue("scheme", scheme)

    @property
    def language(self) -> str:
        """Empty for that of the system."""
        stored = str(self._store.value("language", ""))
        return stored if stored in LANGUAGES else ""

    @language.setter
    def language(self, language: str) -> None:
        self._store.setValue("language", language)

    def _texts(self, key: str) -> list[str]:
        stored = self._store.value(key, [], list)
        return [str(text) for text in stored] if isinstance(stored, list) else []

    def recent(self) -> list[Path]:
        return [Path(text) for text in self._texts("recent")]

    def add_recent(self, path: Path) -> None:
        paths = dict.fromkeys([path.absolute(), *self.recent()])
        self._store.setValue("recent", [str(each) for each in paths][:_RECENT])

    @property
    def last_product(self) -> Path | None:
        stored = self._store.value("product")
        return Path(str(stored)) if stored else None

    @last_product.setter
    def last_product(self, path: Path) -> None:
        self._store.setValue("product", str(path))

    def _models(self) -> dict[str, str]:
        texts = self._texts("models")
        return dict(zip(texts[::2], texts[1::2], strict=False))

    def model_for(self, product: Path) -> Path | None:
        """The recommender last used with a knowledge base that names none itself."""
        model = self._models().get(str(product.absolute()))
        return Path(model) if model and Path(model).is_file() else None

    def remember_model(self, product: Path, model: Path) -> None:
        models = self._models() | {str(product.absolute()): str(model.absolute())}
        self._store.setValue("models", [text for pair in models.items() for text in pair])

    def keep_layout(self, window: QWidget) -> None:
        self._store.setValue("layout/window", window.saveGeometry())
        for splitter in window.findChildren(QSplitter):
            if splitter.objectName() and all(splitter.sizes()):
                self._store.setValue(f"layout/{splitter.objectName()}", splitter.saveState())
        self._store.sync()

    def restore_layout(self, widget: QWidget) -> None:
        if widget.isWindow() and isinstance(geometry := self._store.value("layout/window"), QByteArray):
            widget.restoreGeometry(geometry)
        for splitter in widget.findChildren(QSplitter):
            if isinstance(state := self._store.value(f"layout/{splitter.objectName()}"), QByteArray):
                splitter.restoreState(state)
