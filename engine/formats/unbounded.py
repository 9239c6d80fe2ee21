"""How many instances a component gets where its file may leave the upper bound open."""

from engine.base import limits
from engine.base.messages import tr


def most_instances(name: str, line: int, least: int, most: int | None, bound: int) -> tuple[int, list[str]]:
    """The upper bound to use, and a note for the user if `bound` had to stand in for the file's own."""
    used = most or max(least, bound)
    limits.within(used, limits.COUNT, tr("instances of one component"))
    if most is not None:
        return used, []
    note = tr(
        'Line {line} sets no upper bound for "{name}", so it has at most {most:,}.',
        line=line,
        name=name,
        most=used,
    )
    return used, [note]
