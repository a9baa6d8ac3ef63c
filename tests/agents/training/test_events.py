from pathlib import Path

from tensorboard.backend.event_processing.plugin_event_accumulator import EventAccumulator
from tensorboard.plugins.hparams import metadata

from wordguess.agents.training.events import EventLog


def entry(step, mean):
    return {"step": step, "time": 0.0, "scalars": {"eval/mean": mean}}


def curve(board):
    return [(e.step, e.tensor_proto.float_val[0]) for e in board.Reload().Tensors("eval/mean")]


def test_an_open_tensorboard_follows_a_resumed_run():
    saved = [entry(0, 90), entry(1, 91)]
    EventLog(Path(), {"seed": 0}, saved).add(entry(2, 0))  # Logged, but killed before it was saved.
    board = EventAccumulator(".")
    assert curve(board) == [(0, 90), (1, 91), (2, 0)]
    for step in (2, 3):
        EventLog(Path(), {"seed": 0}, saved).add(entry(step, 90 + step))
        saved.append(entry(step, 90 + step))
        expected = [(done, 90 + done) for done in range(step + 1)]
        assert curve(board) == curve(EventAccumulator(".")) == expected


def test_hparams_tell_runs_by_their_paths_and_keep_numbers_sortable():
    EventLog(Path(), {"seed": 0, "rounds": None, "mask": "consistent"}, [])
    (content,) = EventAccumulator(".").Reload().PluginTagToContent("hparams").values()
    session = metadata.parse_session_start_info_plugin_data(content)
    assert session.group_name == "" and set(session.hparams) == {"seed", "mask"}
