import shlex
import shutil
import signal
from contextlib import nullcontext
from dataclasses import replace
from pathlib import Path

import in_process
import numpy as np
import pytest
import reference
from safetensors.numpy import load_file
from tensorboard.backend.event_processing.event_file_loader import LegacyEventFileLoader

from wordguess.agents import load
from wordguess.agents.support.files import write_atomically
from wordguess.agents.training import history, train, trainer
from wordguess.agents.training.run import Run, locked
from wordguess.agents.training.saved_state import load_state
from wordguess.agents.training.settings import Settings
from wordguess.envs import Dictionary, InputError, load_dictionary, load_puzzle

WORDS = Dictionary(word for word in load_dictionary().words if word[0] == "y")
SETTINGS = Settings(steps=1024, envs=16, rollout_steps=16, batch_size=64, rounds=3, fit_steps=20)


def new_run(folder, **changes):
    run = Run(Path(folder), replace(SETTINGS, **changes), load_puzzle(WORDS))
    run.folder.mkdir(exist_ok=True)
    run.create()
    return run


def outcome(folder):
    (log,) = (path for path in Path(folder).glob("events.*") if path.stat().st_size)
    events = LegacyEventFileLoader(str(log)).Load()
    curve = [
        (e.step, v.simple_value) for e in events for v in e.summary.value if v.tag == "eval/mean"
    ]
    return curve, [load_file(f"{folder}/{name}.safetensors") for name in ("best", "last")]


@pytest.fixture(scope="module")
def undisturbed(tmp_path_factory):
    run = new_run(tmp_path_factory.mktemp("undisturbed"))
    trainer.Trainer(run).finish(False)
    return outcome(run.folder)


def test_stopping_after_every_update_changes_nothing(undisturbed, monkeypatch):
    monkeypatch.setattr(trainer, "_SAVE_AFTER_SECONDS", -1)
    new_run("run")
    for stop in range(1, SETTINGS.ppo_updates + SETTINGS.rounds + 1):
        resumed = trainer.Trainer(Run.open(Path("run")))
        assert resumed.state.updates == stop - 1

        def interrupt(share, state=resumed.state, stop=stop):
            if state.updates == stop:
                raise KeyboardInterrupt

        with pytest.raises(KeyboardInterrupt):
            resumed.finish(lambda task, interrupt=interrupt: nullcontext(interrupt))
    np.testing.assert_equal(outcome("run"), undisturbed)


def test_an_extended_run_equals_a_longer_one(undisturbed):
    trainer.Trainer(new_run("run", rounds=1)).finish(False)
    train("run", resume=True, rounds=3)
    np.testing.assert_equal(outcome("run"), undisturbed)
    assert Run.open(Path("run")).settings == SETTINGS
    with pytest.raises(InputError, match="has 3 rounds"):
        train("run", resume=True, rounds=2)


def test_a_run_that_ended_by_itself_stays_so_until_it_is_extended():
    train("run", ["audio", "balls", "bells", "bills", "bolls"], stages="iteration", fit_steps=5)
    before = history("run")
    train("run", resume=True)
    assert history("run") == before
    train("run", resume=True, rounds=len(before))
    assert history("run")[:-1] == before


@reference.needs_linux("its signals and limits")
def test_signals_and_a_full_disk_change_nothing(undisturbed, cli):
    import resource

    def little_room():
        resource.setrlimit(resource.RLIMIT_FSIZE, (20_000, 20_000))

    new_run("run")
    resume = ["train", "--resume", "--out", "run"]
    done = cli.run(*resume, preexec_fn=little_room)
    assert done.returncode and "File too large; to go on" in done.stderr.splitlines()[-1]
    for number, update in [(signal.SIGINT, 1), (signal.SIGKILL, 3), (signal.SIGTERM, 5)]:
        with cli.start(*resume) as process:
            next(line for line in process.stderr if line[0].isdigit() and int(line[0]) >= update)
            process.send_signal(number)
            rest = process.stderr.read()
        assert process.returncode and "Traceback" not in rest
        assert number == signal.SIGKILL or "wordguess train --resume --out run" in rest
        load("run")
    train("run", resume=True)
    np.testing.assert_equal(outcome("run"), undisturbed)


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        ([], "already holds a run"),
        (["--resume", "--seed", 1], "has --seed 0, not 1"),
        (["--resume", "--steps", 2048], "has --steps 1024"),
        (["--resume", "--dictionary", reference.DATA / "1.txt"], "another dictionary"),
        (["--resume", "--init", "policy"], "did not start from"),
    ],
)
def test_a_run_is_protected(cli, flags, message):
    new_run("run")
    assert message in cli.refuses("train", "--out", "run", *flags)


def test_other_peoples_files_are_protected(cli):
    Path("mine").mkdir()
    Path("mine/dictionary.txt").write_text("apple")
    assert "not empty" in cli.refuses("train", "--out", "mine", "--resume")
    assert [path.read_text() for path in Path("mine").iterdir()] == ["apple"]


def test_two_processes_cannot_write_to_one_run(cli):
    with locked(new_run("run").folder):
        assert "another process" in cli.refuses("train", "--out", "run", "--resume")


@pytest.mark.parametrize(
    ("folder", "state"),
    [
        ("run-v1", "state.safetensors"),
        ("run-v1", "state-iteration.safetensors"),
        ("run-v2", "state.safetensors"),
        ("run-v3", "state.safetensors"),
        ("run-v4", "state.safetensors"),
        ("run-v5", "state.safetensors"),
    ],
)
def test_stored_runs_go_on(folder, state):
    shutil.copytree(reference.DATA / folder, "run")
    Path("run", state).replace("run/state.safetensors")
    run = Run.open(Path("run"))
    resumed = trainer.Trainer(run)
    stored = resumed.state.updates
    resumed.finish(False)
    assert 0 < stored < resumed.state.updates == run.settings.ppo_updates + run.settings.rounds
    train("run", resume=True, rounds=run.settings.rounds + 1)
    assert len(history("run")) == resumed.state.updates + 2
    shortlister = load("run").shortlister
    assert (shortlister.finalists, shortlister.shortlist) == (96 if folder >= "run-v4" else 40, 24)
    assert not shortlister.mixed


def test_the_shortfalls_of_format_1_are_migrated():
    path = reference.DATA / "run-v1/state-iteration.safetensors"
    (stored,) = [t for t in load_file(path).values() if t.shape[1:] == (24,)]
    assert stored.any()
    np.testing.assert_allclose(load_state(path)["stage"]["shortfalls"] * 10, stored, rtol=1e-6)


def test_a_damaged_state_is_noticed():
    data = bytearray((reference.DATA / "run-v1/state.safetensors").read_bytes())
    data[len(data) // 2] ^= 1
    Path("state").write_bytes(data)
    with pytest.raises(InputError, match="damaged"):
        load_state(Path("state"))


@pytest.mark.parametrize("full_at", ["dictionary.txt", "config.json"])
def test_the_advice_after_an_early_full_disk_trains_the_same_run(monkeypatch, full_at):
    def write(path, data):
        if path.name == full_at:
            raise OSError(28, "No space left on device")
        write_atomically(path, data)

    Path("my words.txt").write_text("\n".join(reference.small(3)))
    flags = ["--dictionary", "my words.txt", "--mask", "consistent", "--split", "train"]
    flags += ["--no-lookahead", "--hidden", 4, 4, "--stages", "iteration", "--rounds", 1]
    with monkeypatch.context() as patch, pytest.raises(OSError, match="No space") as raised:
        patch.setattr("wordguess.agents.training.run.write_atomically", write)
        in_process.run("train", "--out", "run", "--fit-steps", 1, *flags)
    monkeypatch.setattr("wordguess.agents.training.trainer.Trainer.finish", lambda *_: 1 / 0)
    advice = shlex.split(raised.value.__notes__[0].removeprefix("to go on: wordguess"))
    for command in (advice, ["train", "--out", "meant", "--fit-steps", 1, *flags]):
        with pytest.raises(ZeroDivisionError):  # The settings are saved, which is all that matters.
            in_process.run(*command)
    assert Path("run/config.json").read_text() == Path("meant/config.json").read_text()
