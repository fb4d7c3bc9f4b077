"""Connects pdb to Rebattle's terminal, since a robot's standard input and output belong to the game.

Python imports this file as it starts, because Rebattle puts its folder on PYTHONPATH. pdb itself is imported only when
it is needed, so that the robot runs as it did in the recorded game until then.
"""

from __future__ import annotations

import functools
import io
import os
import signal
import sys
import threading
from types import FrameType, TracebackType

FOLDER = os.path.dirname(__file__)
# Rebattle sends this signal before the tick to pause at.
PAUSE_SIGNAL = signal.SIGURG
# At the end of the output, this asks Rebattle for a line.
REQUEST = "\0"
# A forked child inherits the signal's handler, and should be left to run.
FIRST_PROCESS = os.getpid()


class Terminal(io.TextIOBase):
    """Reads and writes the user's terminal, through two files that Rebattle attends to."""

    def write(self, text: str) -> int:
        send(text.replace(REQUEST, ""))
        return len(text)

    def readline(self, size: int = -1, /) -> str:  # type: ignore[override]
        with open(os.path.join(FOLDER, "commands"), encoding="utf-8") as commands:
            send(REQUEST)
            return commands.readline()


def send(text: str) -> None:
    with open(os.path.join(FOLDER, "output"), "a", encoding="utf-8", errors="backslashreplace") as output:
        output.write(text)


def ask(question: str = "") -> str:
    send(question)
    return Terminal().readline().rstrip("\n")


@functools.lru_cache(maxsize=1024)
def real_file_name(name: str) -> str:
    """A confined robot runs in a mirror of the user's folder. Without this, its files would each have two names."""
    return name if name.startswith("<") else os.path.realpath(name)


def connect_new_debugger(event: str, _arguments: tuple[object, ...]) -> None:
    """Gives the terminal to every debugger, whether breakpoint(), pdb.set_trace() or this file makes it."""
    if event == "pdb.Pdb":
        debugger = sys._getframe(1).f_locals["self"]
        debugger.stdin = debugger.stdout = Terminal()
        debugger.use_rawinput = False
        debugger.canonic = real_file_name
        # `clear` asks its question through input(), and `interact` would take over the game's pipes for good.
        sys._getframe(1).f_globals["input"] = ask
        debugger.do_interact = lambda _: send("*** interact is not available; type statements at this prompt\n")


def pause(_signal: int, frame: FrameType | None) -> None:
    """Stops at the next line of the robot's own code."""
    import pdb  # noqa: T100

    class RobotDebugger(pdb.Pdb):
        def is_skipped_module(self, module_name: str) -> bool:
            package = (module_name or "").partition(".")[0]
            return package == __name__ or package in getattr(sys, "stdlib_module_names", ())

    if os.getpid() == FIRST_PROCESS:
        # pdb asks which modules to skip only if it has been given some.
        RobotDebugger(skip=[__name__]).set_trace(frame)


def debug_crash(kind: type[BaseException], error: BaseException, trace: TracebackType | None) -> None:
    """Shows an uncaught exception, and stops where it was raised."""
    import pdb  # noqa: T100
    import traceback

    traceback.print_exception(kind, error, trace, file=Terminal())
    if trace is not None:
        pdb.post_mortem(trace)


def debug_crash_of_thread(crash: threading.ExceptHookArgs) -> None:
    if crash.exc_value is not None and crash.exc_type is not SystemExit:
        debug_crash(crash.exc_type, crash.exc_value, crash.exc_traceback)


def run_hidden_sitecustomize() -> None:
    """Runs the installation's own file of this name, which this one has hidden."""
    sys.path.remove(FOLDER)
    this_module = sys.modules.pop(__name__)
    try:
        __import__(__name__)
    except ImportError:
        pass
    finally:
        sys.modules[__name__] = this_module


run_hidden_sitecustomize()
sys.addaudithook(connect_new_debugger)
sys.excepthook = debug_crash
threading.excepthook = debug_crash_of_thread
signal.signal(PAUSE_SIGNAL, pause)
