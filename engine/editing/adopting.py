"""Puts a newly trained model into use."""

from itertools import count
from pathlib import Path

from engine.base.errors import InputError
from engine.base.files import is_shipped
from engine.base.messages import tr
from engine.recommending.model_files import ModelFiles


def adopt(files: ModelFiles, home: Path, current: Path | None) -> Path:
    """Writes the model beside the knowledge base at `home`, under its name, and returns that file.

    Only the product's own model is replaced. One that it borrows, from an example or from the knowledge base
    it was copied from, stays as it is, and so does any other file.
    """
    if is_shipped(home):
        raise InputError(tr("the examples cannot be changed"), file=home, mend=tr("Save a copy first."))
    paths = (home.with_name(f"{home.stem}{f'-{n}' if n > 1 else ''}.onnx") for n in count(1))
    target = next(
        path for path in paths if not path.exists() or (current and path.resolve() == current.resolve())
    )
    files.write(target)
    return target
