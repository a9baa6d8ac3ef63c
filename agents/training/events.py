"""The TensorBoard log."""

import io
import time
from pathlib import Path

from tensorboard.compat.proto.event_pb2 import Event
from tensorboard.plugins.hparams.summary_v2 import hparams_pb
from tensorboard.summary.writer.record_writer import RecordWriter

from wordguess.agents.policy.run_files import EVENTS
from wordguess.agents.support.files import write_atomically
from wordguess.agents.training.saved_state import Saved


class EventLog:
    """A TensorBoard log rebuilt from the saved history, which drops points past the last save."""

    def __init__(self, folder: Path, settings: Saved, history: list[Saved]) -> None:
        self._path, self._step = folder / EVENTS.replace("*", str(time.time_ns())), 0
        # Emptied, not deleted: an open TensorBoard never moves on from a file that has vanished.
        for earlier in folder.glob(EVENTS):
            earlier.write_bytes(b"")
        # A restart at step 0 makes a TensorBoard that is already open drop the old points.
        events = [Event(file_version="brain.Event:2"), Event(session_log={"status": "START"})]
        # HParams cannot sort a column that mixes text and numbers, so `None` is left out. With an
        # empty `trial_id`, it tells runs apart by their paths.
        given = {name: value for name, value in settings.items() if value is not None}
        plain = {k: v if isinstance(v, int | float) else str(v) for k, v in given.items()}
        events.append(Event(summary=hparams_pb(plain, trial_id="")))
        events += [event for entry in history for event in self._events(entry)]
        write_atomically(self._path, _records(events))

    def add(self, entry: Saved) -> None:
        with self._path.open("ab") as file:
            file.write(_records(self._events(entry)))

    def _events(self, entry: Saved) -> list[Event]:
        """An update's scalars at its last step, and its traces spread over its steps."""
        first, self._step = self._step, entry["step"]
        points = [
            (first + (self._step - first) * count // len(trace), tag, value)
            for tag, trace in entry.get("traces", {}).items()
            for count, value in enumerate(trace, 1)
            if value is not None
        ]
        points += [(self._step, tag, value) for tag, value in entry["scalars"].items()]
        return [
            Event(
                wall_time=entry["time"],
                step=step,
                summary={"value": [{"tag": tag, "simple_value": value}]},
            )
            for step, tag, value in sorted(points, key=lambda point: point[0])
        ]


def _records(events: list[Event]) -> bytes:
    buffer = io.BytesIO()
    writer = RecordWriter(buffer)
    for event in events:
        writer.write(event.SerializeToString())
    return buffer.getvalue()
