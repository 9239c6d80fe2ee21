"""Finding and reading the rating files of a study."""

from dataclasses import dataclass, replace
from hashlib import sha256
from pathlib import Path

from engine.base import limits
from engine.base.errors import InputError
from engine.base.files import read_bytes
from engine.base.sheet import Sheet
from engine.study.results import EXAMPLE_FILE, Source
from engine.study.settings import EXAMPLE
from engine.study.table import read_table


@dataclass(frozen=True)
class Tables:
    source: Source  # with absolute paths and its digest
    table: Sheet
    test: Sheet | None


def read_source(source: Source) -> Tables:
    """If the source has a digest, the files must still be the ones that it was taken from."""
    example = source.file == EXAMPLE and not Path(EXAMPLE).is_file()
    paths = [
        EXAMPLE_FILE if example else Path(source.file),
        *([Path(source.test_file)] * bool(source.test_file)),
    ]
    digest = sha256()
    for path in paths:
        if source.digest and not path.is_file():
            raise InputError("the study's ratings are no longer here", file=path, mend="Put the file back.")
        digest.update(read_bytes(path, limits.TABLE_FILE_BYTES))
    if source.digest not in ("", digest.hexdigest()):
        raise InputError("the ratings have changed since the study", file=paths[0], mend="Run a new study.")
    tables = [read_table(path, source.sheet, source.encoding) for path in paths]
    file, *test_file = (str(path.resolve()) for path in paths)
    found = replace(source, file=file, test_file="".join(test_file), digest=digest.hexdigest())
    return Tables(found, tables[0], tables[1] if test_file else None)
