"""Runs work that needs TensorFlow in a child process, so that the caller never imports it.

The two processes exchange pickles over their own pipes. No file is ever unpickled.
"""

import os
import pickle
import re
import signal
import subprocess
import sys
import tempfile
import threading
from collections.abc import Callable
from contextlib import suppress
from importlib import import_module
from queue import Empty, SimpleQueue
from typing import IO, Any, TypeVar, cast

from engine.base.errors import KitwrightError
from engine.base.messages import speak, spoken, tr
from engine.base.progress import Progress, Report
from engine.training.extra import require_training

T = TypeVar("T")

_LOAD_AT_ONCE = "--load"


def in_child(work: Callable[[Progress], T], progress: Progress) -> T:
    """`work` must be picklable. Its reports reach `progress`; cancelling that, or Ctrl-C, kills the child."""
    return _run(lambda: work, progress)


def prepared_for_child(prepare: Callable[[], Callable[[Progress], T]], progress: Progress) -> T:
    """As `in_child`, but this process prepares the work in the seconds that the child loads TensorFlow."""
    return _run(prepare, progress, _LOAD_AT_ONCE)


def _run(prepare: Callable[[], Callable[[Progress], T]], progress: Progress, *options: str) -> T:
    require_training()
    progress.check()
    with (
        tempfile.TemporaryFile() as log,
        subprocess.Popen(
            [sys.executable, "-P", "-m", __name__, *options],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=log,
            start_new_session=True,  # Ctrl-C is for the parent to handle
            creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),
        ) as child,
    ):
        messages: SimpleQueue[tuple[str, Any]] = SimpleQueue()
        courier = None
        try:
            work = pickle.dumps((spoken(), prepare()))
            courier = threading.Thread(target=_converse, args=(child, work, messages), daemon=True)
            courier.start()
            while True:
                progress.check()
                try:
                    kind, content = messages.get(timeout=0.05)
                except Empty:
                    continue
                if kind == "report":
                    progress.report(content.what, content.done, content.total, content.detail)
                elif kind == "result":
                    return cast(T, content)
                else:
                    raise content if kind == "error" else _died(child.wait(), log)
        finally:
            child.kill()
            if courier and courier.ident:
                courier.join()
            with suppress(OSError):
                cast(IO[bytes], child.stdin).close()


def _converse(child: "subprocess.Popen[bytes]", work: bytes, messages: SimpleQueue[tuple[str, Any]]) -> None:
    inward, outward = cast(IO[bytes], child.stdin), cast(IO[bytes], child.stdout)
    try:
        inward.write(work)
        inward.flush()
        while True:
            messages.put(pickle.load(outward))
    except (OSError, EOFError, pickle.UnpicklingError):
        pass
    finally:
        messages.put(("ended", None))


def _died(status: int, log: IO[bytes]) -> KitwrightError:
    """A signal says more than the log, whose last line is then only TensorFlow's chatter."""
    log.seek(0)
    text = log.read().decode(errors="replace")
    errors = re.findall(
        r"^[\w.]*(?:Error|Exception)\b.*", text.rpartition("Traceback (most")[2], re.MULTILINE
    )
    if status == -9:
        cause = tr("the system killed it, perhaps for lack of memory")
    elif status < 0:
        cause = tr(
            "it was ended by the signal {name} ({strsignal})",
            name=signal.Signals(-status).name,
            strsignal=signal.strsignal(-status),
        )
    else:
        cause = (
            errors[0]
            if errors and "Traceback (most" in text
            else tr("it exited with status {status}", status=status)
        )
    return KitwrightError(tr("training stopped unexpectedly: {cause}", cause=cause))


def _serve() -> None:
    outward = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)  # whatever a library prints must not get between the messages
    # TensorFlow would load Keras, which takes a third of its time to start and is never used here.
    cast(dict[str, object], sys.modules)["keras"] = None
    if _LOAD_AT_ONCE in sys.argv:
        import_module("engine.training.libraries")
    speech, work = pickle.load(sys.stdin.buffer)
    speak(speech)

    def send(kind: str, content: object) -> None:
        outward.write(pickle.dumps((kind, content)))
        outward.flush()

    last: list[object] = []

    def forward(report: Report) -> None:
        state = [report.what, 200 * report.done // (report.total or 1)]
        if state != last or report.detail is not None:
            last[:] = state
            send("report", report)

    # If the parent dies, the next report finds the pipe broken, and that ends this process too.
    try:
        send("result", work(Progress(forward)))
    except KitwrightError as error:
        send("error", error)


if __name__ == "__main__":
    _serve()
