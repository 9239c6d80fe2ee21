"""What the unsaved edits would do: beside the forms, and once more before a harmful save."""

from collections.abc import Iterator

from PySide6.QtWidgets import QFrame, QWidget

from engine.base.messages import tr
from engine.editing.draft import Item, source_of
from engine.editing.impact import Impact
from engine.knowledge.knowledge_base import KnowledgeBase
from engine.text.wording import listed
from gui.controls import STRETCH, Button, column, label, panel, row
from gui.dialogs import Dialog
from gui.editor.checks import Checks
from gui.editor.notes import Notes, Paragraph, linked, scrolling
from gui.editor.session import EditorSession

_MOST = 30


def _paragraphs(kb: KnowledgeBase, impact: Impact) -> Iterator[Paragraph]:
    yield "warning" if impact.does_harm else "text", [" ".join(impact.sentences())]
    for title, pairs in ((tr("Lost:") + " ", impact.killed), (tr("Regained:") + " ", impact.revived)):
        if pairs:
            places = [(kb.phrase(*pair), Item("variables", pair[0])) for pair in pairs]
            yield "muted", [title, *linked(places, _MOST)]
    if impact.removed:
        yield (
            "muted",
            [tr("Removed:") + " ", ", ".join(impact.removed[:_MOST]), "…" * (len(impact.removed) > _MOST)],
        )
    alike: dict[tuple[str, str, str], dict[str, None]] = {}
    for order in impact.examples:
        alike.setdefault((order.choices, order.reason, order.rule), {})[order.where] = None
    for (choices, reason, rule), where in alike.items():
        place = source_of(rule, kb) if rule else None
        lead = tr(
            "Orders with {choices} (such as {orders}):", choices=choices, orders=listed(list(where)[:3])
        )
        yield "muted", [f"{lead} ", (reason, place)]


class ImpactCard(QFrame):
    def __init__(self, session: EditorSession, checks: Checks) -> None:
        super().__init__()
        self.setProperty("role", "card")
        self._session, self._checks = session, checks
        self._shown: object = None
        self.notes = Notes()
        self.notes.followed.connect(session.visited)
        self.setLayout(
            column(label(tr("Impact of unsaved changes"), "heading"), scrolling(self.notes), margin=12)
        )
        checks.updated.connect(self._follow)
        session.changed.connect(self._follow)
        self._follow()

    def _follow(self) -> None:
        checked = self._checks.latest
        if not self._session.copy.is_modified:
            self._say(tr("None. What an edit does to values and past orders shows here before you save it."))
        elif checked.problems:
            self._say(tr("It shows once the errors are mended."))
        elif checked.kb and checked.impact and self._checks.current:
            if self._shown is not checked.impact:
                self._shown = checked.impact
                self.notes.say(_paragraphs(checked.kb, checked.impact))
        elif self._checks.trouble:
            self._say(tr("Not known, as the checks did not finish."))
        elif checked.is_weighed and self._checks.current:
            self._say(tr("There is no earlier version to compare with."))
        else:
            self._say(tr("Working it out…"))

    def _say(self, text: str) -> None:
        if self._shown != text:
            self._shown = text
            self.notes.say([("muted", [text])])


class ImpactDialog(Dialog):
    def __init__(self, parent: QWidget, session: EditorSession, kb: KnowledgeBase, impact: Impact) -> None:
        super().__init__(parent, tr("Before you save"), 600)
        self.notes = Notes()
        self.notes.say(_paragraphs(kb, impact))
        self.notes.followed.connect(session.visited)
        self.notes.followed.connect(self.reject)
        self.save, self.back = (
            Button(tr("Save"), self.accept, role="primary"),
            Button(tr("Keep editing"), self.reject),
        )
        card = panel(column(scrolling(self.notes), margin=12))
        card.setMinimumHeight(220)
        buttons = row(STRETCH, self.back, self.save)
        self.arrange(tr("These changes rule out what was possible"), card, buttons, default=self.save)
        self.save.setFocus()
