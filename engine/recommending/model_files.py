"""A model's two files: the net, which may be passed on, and the past orders, which stay in-house."""

from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from engine.base.errors import InputError
from engine.base.files import read_bytes
from engine.base.writing import locked, write_output

MODEL_BYTES = 256 * 2**20


def private_path(model: Path) -> Path:
    return model.with_name(f"{model.stem}.private-orders.json")


@dataclass(frozen=True)
class ModelFiles:
    net: bytes  # the content of the .onnx file
    private: bytes | None = None

    @classmethod
    def read(cls, path: Path) -> "ModelFiles":
        """Orders that the user may not read are as good as absent."""
        net, private = read_bytes(path, MODEL_BYTES), None
        with suppress(InputError):
            private = read_bytes(private_path(path), MODEL_BYTES)
        return cls(net, private)

    def write(self, path: Path) -> None:
        """Between the two steps the files do not match, and a reader then uses the net alone."""
        with locked(path):
            if self.private is not None:
                write_output(private_path(path), self.private)
            write_output(path, self.net)
