"""The TensorBoard log."""

import io
import time
from pathlib import Path

from tensorboard.compat.proto.event_pb2 import Event
from tensorboard.compat.proto.summary_pb2 import Summary
from tensorboard.summary.writer.record_writer import RecordWriter

from wordguess.agents.policy.run_files import EVENTS
from wordguess.agents.support.files import write_atomically
from wordguess.agents.training.stage import Saved


class EventLog:
    """A TensorBoard log rebuilt from the saved history, which drops points past the last save."""

    def __init__(self, folder: Path, history: list[Saved]) -> None:
        self._path = folder / EVENTS.replace("*", str(time.time_ns()))
        # Emptied, not deleted: an open TensorBoard never moves on from a file that has vanished.
        for earlier in folder.glob(EVENTS):
            earlier.write_bytes(b"")
        # A restart at step 0 makes a TensorBoard that is already open drop the old points.
        start = [Event(file_version="brain.Event:2"), Event(session_log={"status": "START"})]
        write_atomically(self._path, _records([*start, *map(_event, history)]))

    def add(self, entry: Saved) -> None:
        with self._path.open("ab") as file:
            file.write(_records([_event(entry)]))


def _event(entry: Saved) -> Event:
    values = [Summary.Value(tag=tag, simple_value=x) for tag, x in entry["scalars"].items()]
    return Event(wall_time=entry["time"], step=entry["step"], summary=Summary(value=values))


def _records(events: list[Event]) -> bytes:
    buffer = io.BytesIO()
    writer = RecordWriter(buffer)
    for event in events:
        writer.write(event.SerializeToString())
    return buffer.getvalue()
