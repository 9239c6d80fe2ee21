"""How a product's order history is read, as the key `history_options` of its [product] section has it."""

from engine.base.messages import tr
from engine.formats.toml.fields import FieldError, Fields
from engine.tables.options import TableOptions
from engine.text.numbers import MARKS


def read_options(table: object) -> TableOptions:
    fields = Fields(table, ("sheet", "encoding", "header_row", "decimal_mark", "roles"))
    roles = Fields(fields.pairs("roles"), fields.pairs("roles"))
    if fields.text("decimal_mark") not in ("", *MARKS):
        raise FieldError("decimal_mark", tr('"decimal_mark" must be "." or ","'))
    return TableOptions(
        fields.text("sheet"),
        fields.text("encoding"),
        fields.count("header_row"),
        fields.text("decimal_mark"),
        {column: roles.text(column) for column in roles.table},
    )
