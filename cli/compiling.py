"""Telling a person at a terminal why the first run is slow."""

import threading

from numba.core import event

from wordguess.cli.exits import say


class CompileNotice(event.Listener):  # type: ignore[misc]
    """Prints one notice when the first kernel is compiled. Daemon threads' kernels are ignored."""

    _said = False

    def listen(self) -> None:
        event.register("numba:compile", self)

    def on_start(self, started: event.Event) -> None:
        ours = started.data["dispatcher"].py_func.__module__.startswith("wordguess.")
        if ours and not (self._said or threading.current_thread().daemon):
            self._said = True
            say("Compiling for the first time, which takes some seconds. Later runs skip this.")

    def on_end(self, ended: event.Event) -> None:
        pass
