"""Ending soon after Ctrl-C, SIGTERM or SIGHUP, whatever the main thread is doing.

A signal raises `KeyboardInterrupt`, so that the command cleans up on its way out. But Python
raises it only on the main thread and between bytecodes, and a kernel can run for minutes. Kernels
release the GIL, so a watcher thread also gets the signal, and ends a process that lingers.
"""

import os
import signal
import socket
import sys
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress

_GRACE_SECONDS = 1.0
_CLEANUP_SECONDS = 0.3

_cleanups: list[Callable[[], object]] = []


@contextmanager
def if_cut_short(cleanup: Callable[[], object]) -> Iterator[None]:
    """Register `cleanup` to run on another thread if a signal forces an exit inside this block."""
    _cleanups.append(cleanup)
    try:
        yield
    finally:
        _cleanups.remove(cleanup)


class Interrupts:
    """Installs the signal handlers for good. `farewell` prints the message of a forced exit."""

    def __init__(self, farewell: Callable[[], object]) -> None:
        self.status = 0
        """The exit status for the first signal (128 + its number), or 0 if none has come."""
        self._farewell = farewell
        self._raised = False
        self._numbers = [signal.SIGINT, signal.SIGTERM]
        if sys.platform != "win32":
            if signal.getsignal(signal.SIGHUP) != signal.SIG_IGN:  # nohup ignores SIGHUP.
                self._numbers.append(signal.SIGHUP)
            _reset_in_forked_children(self._numbers)
        self._reader, self._writer = socket.socketpair()
        self._writer.setblocking(False)
        signal.set_wakeup_fd(self._writer.fileno())
        for number in self._numbers:
            signal.signal(number, self._interrupt)

    def watch(self) -> None:
        """Start the thread that ends a process which lingers after a signal."""
        threading.Thread(target=self._watch, daemon=True).start()

    def _interrupt(self, number: int, frame: object) -> None:
        self.status = self.status or 128 + number
        if not self._raised:  # A second signal must not break off the cleanups.
            self._raised = True
            sys.unraisablehook = lambda _: threading.Timer(0.05, self._repeat, [number]).start()
            raise KeyboardInterrupt

    def _repeat(self, number: int) -> None:
        """Raise the signal again, as a callback in numba's compiler swallowed the interrupt."""
        self._raised = False
        signal.raise_signal(number)

    def _watch(self) -> None:
        while (number := self._reader.recv(1)[0]) not in self._numbers:
            pass
        time.sleep(_GRACE_SECONDS)
        # Clean up on a separate thread, as a write to a full pipe would never return.
        cleaner = threading.Thread(target=self._run_cleanups)
        with suppress(RuntimeError):  # No thread starts once Python is shutting down.
            cleaner.start()
            cleaner.join(_CLEANUP_SECONDS)
        os._exit(128 + number)

    def _run_cleanups(self) -> None:
        for step in [*reversed(_cleanups), self._farewell]:
            with suppress(Exception):
                step()


def _reset_in_forked_children(numbers: list[signal.Signals]) -> None:
    """Give forked children the default signal handlers.

    Otherwise a child would report its signals through our wakeup socket, and an agent that
    terminates its pool of workers would end the command.
    """

    def unblock() -> None:
        signal.pthread_sigmask(signal.SIG_UNBLOCK, numbers)

    def reset() -> None:
        signal.set_wakeup_fd(-1)
        for number in numbers:
            signal.signal(number, signal.SIG_DFL)
        unblock()

    os.register_at_fork(
        before=lambda: signal.pthread_sigmask(signal.SIG_BLOCK, numbers),
        after_in_parent=unblock,
        after_in_child=reset,
    )
