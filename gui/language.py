"""Which language the window speaks, and how it writes numbers and dates."""

from PySide6.QtCore import QCoreApplication, QLibraryInfo, QLocale, QTranslator

from engine.base.locales import locale_named, use_locale
from engine.base.messages import ENGLISH, LANGUAGES, Speech, speak


def speech_for(chosen: str) -> Speech:
    """The chosen language or else the system's, with the system's way of writing numbers."""
    system = QLocale()
    wanted = (name.partition("-")[0] for name in (chosen, *system.uiLanguages()))
    return Speech(
        next((name for name in wanted if name in LANGUAGES), ENGLISH), str(locale_named(system.name()))
    )


def use_language(chosen: str) -> None:
    """For all that is shown from now on, Qt's own dialogs included."""
    speak(speech := speech_for(chosen))
    use_locale(speech.locale)
    if app := QCoreApplication.instance():
        translator = app.findChild(QTranslator) or QTranslator(app)
        app.removeTranslator(translator)
        if translator.load(
            f"qtbase_{speech.language}", QLibraryInfo.path(QLibraryInfo.LibraryPath.TranslationsPath)
        ):
            app.installTranslator(translator)
