"""Where something is used, and the question before it is deleted."""

from PySide6.QtWidgets import QWidget

from engine.base.messages import plural, tr
from engine.editing.draft import Draft, Item
from engine.editing.renaming import Delete, DeleteValues, dependants
from engine.editing.values import worded
from gui.controls import STRETCH, Button, column, label, panel, row
from gui.dialogs import Dialog
from gui.editor.notes import Notes, Paragraph, linked, scrolling
from gui.editor.session import EditorSession

_FEW = 8
_MOST = 200


class UsedIn(Notes):
    def __init__(self, session: EditorSession) -> None:
        super().__init__()
        self._session = session
        self.followed.connect(session.visited)

    def look_for(self, item: Item, value: str | None = None) -> None:
        draft, subject = (
            self._session.draft,
            tr("Used") if value is None else tr('"{value}" is used', value=value),
        )

        def show(users: list[Item]) -> None:
            places = linked([(f"{user.noun} {user.id}", user) for user in users], 5 * _FEW)
            self.say(
                [
                    (
                        "muted",
                        [tr("{subject} in:", subject=subject) + " ", *places]
                        if users
                        else [tr("{subject} nowhere.", subject=subject)],
                    )
                ]
            )

        self._session.queries.run(lambda _: dependants(draft, item, [value]), show, key="uses")


def delete(parent: QWidget, session: EditorSession, item: Item, listed: tuple[str, ...] = ()) -> None:
    """The item or, if they are `listed`, those of its values. It asks only if something depends on it."""
    what = (
        str(item)
        if not listed
        else tr('value "{listed}"', listed=listed[0])
        if len(listed) == 1
        else tr("{count:,} values", count=len(listed))
    )

    def go_ahead(with_users: bool) -> None:
        edit = DeleteValues(item.id, listed, with_users) if listed else Delete(item, with_users)
        session.edit(edit, tr("deleting {what}", what=what), item, slow=True)

    def ask(draft: Draft, users: list[Item]) -> None:
        if not users:
            go_ahead(False)
            return
        dialog = DeleteDialog(parent, draft, what, users, _consequence(item, bool(listed), users))
        dialog.notes.followed.connect(session.visited)
        dialog.accepted.connect(lambda: go_ahead(dialog.with_users))
        dialog.open()

    def look() -> None:
        draft = session.draft
        session.queries.run(
            lambda _: dependants(draft, item, listed or [None]), lambda users: ask(draft, users), key="delete"
        )

    session.afterwards(look)


def _consequence(item: Item, of_values: bool, users: list[Item]) -> tuple[str, bool]:
    """What deleting does, and whether there is a choice to make."""
    if item.kind == "groups":
        return tr("Its members stay, and move up one level."), False
    has_tables = of_values and any(user.kind == "tables" for user in users)
    tables = tr("Table rows lose the value.") + " " if has_tables else ""
    if tables and all(user.kind == "tables" for user in users):
        return tables, False
    return tr(
        "{tables}Rules, tests and conditions that you keep show as errors until you mend them.", tables=tables
    ), True


class DeleteDialog(Dialog):
    def __init__(
        self, parent: QWidget, draft: Draft, what: str, users: list[Item], consequence: tuple[str, bool]
    ) -> None:
        super().__init__(parent, tr("Delete"), 580)
        self.with_users = False
        self.notes = Notes()
        lines: list[Paragraph] = [
            ("text", [(f"{user.noun} {user.id}", user), _about(draft, user)]) for user in users[:_MOST]
        ]
        more = [tr("and {count:,} more", count=len(users) - _MOST)] * (len(users) > _MOST)
        self.notes.say([*lines, ("muted", more)])
        self.notes.followed.connect(self.reject)
        card = panel(column(scrolling(self.notes), margin=12))
        card.setMinimumHeight(60 + 26 * min(len(users), _FEW))
        text, has_choice = consequence
        self.cancel = Button(tr("Cancel"), self.reject)
        self.alone = Button(tr("Delete, and keep these") if has_choice else tr("Delete"), self.accept)
        self.together = Button(tr("Delete these too"), self._take_all)
        self.arrange(
            tr("Delete {what}?", what=what[:80]),
            label(plural("It is used in {count:,} place:", "It is used in {count:,} places:", len(users))),
            card,
            label(text, "muted", wrap=True),
            row(STRETCH, self.cancel, self.alone, self.together),
            default=self.cancel,
        )
        self.together.setVisible(has_choice)
        self.cancel.setFocus()

    def _take_all(self) -> None:
        self.with_users = True
        self.accept()


def _about(draft: Draft, user: Item) -> str:
    keys = ("text", "expression", "applies_if", "label") if user.kind != "tables" else ()
    return next((f" – {text}" for key in keys if (text := worded(draft.field(user, key)))), "")
