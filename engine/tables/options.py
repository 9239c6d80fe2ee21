"""What a user can say about how a table is to be read. Whatever is not said is found out, or asked."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Any

from engine.base.errors import Ambiguous
from engine.base.messages import later

NO_HEADER = 0
IGNORED = ""
"""The role of a column that is not read."""

ENCODINGS = {
    "utf_8": later("UTF-8"),
    "utf_16": later("UTF-16"),
    "cp1252": later("Windows-1252 (Western European)"),
    "cp1250": later("Windows-1250 (Central European)"),
    "cp1251": later("Windows-1251 (Cyrillic)"),
    "cp1253": later("Windows-1253 (Greek)"),
    "cp1254": later("Windows-1254 (Turkish)"),
    "cp1255": later("Windows-1255 (Hebrew)"),
    "cp1256": later("Windows-1256 (Arabic)"),
    "cp1257": later("Windows-1257 (Baltic)"),
    "cp850": later("DOS 850 (Western European)"),
    "mac_roman": later("Mac Roman"),
    "cp932": later("Shift JIS (Japanese)"),
    "gb18030": later("GB 18030 (Chinese)"),
    "cp950": later("Big5 (Chinese)"),
    "cp949": later("Windows-949 (Korean)"),
}


@dataclass(frozen=True)
class TableOptions:
    sheet: str = ""
    encoding: str = ""
    header_row: int | None = None  # its line in the file, or NO_HEADER
    decimal_mark: str = ""  # for numbers such as 1.250
    roles: Mapping[str, str] = field(default_factory=dict)  # by column
    on_request: tuple[str, ...] = ()  # further words that a price list has in place of a price

    @property
    def stated(self) -> dict[str, Any]:
        """The options that are not left to be found out."""
        return {key: value for key, value in vars(self).items() if value != getattr(AS_FOUND, key)}

    def overridden_by(self, other: "TableOptions") -> "TableOptions":
        """What was said about one sheet does not hold for another."""
        return other if other.sheet not in ("", self.sheet) else replace(self, **other.stated)

    def answered(self, question: Ambiguous, candidate: str) -> "TableOptions":
        """With one of a question's candidates taken. Any setting but those below is a column's role."""
        match question.setting:
            case "sheet":
                return replace(self, sheet=candidate)
            case "decimal_mark":
                return replace(self, decimal_mark=candidate)
            case "on_request":
                return replace(self, on_request=(*self.on_request, candidate))
        others = dict.fromkeys(question.candidates, IGNORED)
        return replace(self, roles={**self.roles, **others, candidate: question.setting})


AS_FOUND = TableOptions()
