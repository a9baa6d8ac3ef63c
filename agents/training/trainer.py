"""The training loop: update, measure, log, save."""

import time
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import numpy as np
import torch

from wordguess.agents.baselines import Baseline
from wordguess.agents.files import write_atomically
from wordguess.agents.policy.agent import Policy
from wordguess.agents.policy.checkpoint import BEST, LAST, load_checkpoint
from wordguess.agents.policy.network import Weights
from wordguess.agents.protocol import walk
from wordguess.agents.state import openings
from wordguess.agents.threads import thread_map
from wordguess.agents.training.curve import draw_curve
from wordguess.agents.training.events import EventLog
from wordguess.agents.training.iteration import IterationStage
from wordguess.agents.training.ppo import PPOStage
from wordguess.agents.training.run import Run, locked, require_unused
from wordguess.agents.training.run_state import load_state, save_state
from wordguess.agents.training.scorer import random_weights
from wordguess.agents.training.settings import Settings
from wordguess.agents.training.stage import Stage, Tree
from wordguess.agents.training.tree import GameTree
from wordguess.agents.training.variations import vary
from wordguess.envs.lists import describe
from wordguess.envs.masks import CONSISTENT, DICTIONARY
from wordguess.envs.puzzle import Puzzle

STATE, CURVE = "state.safetensors", "curve.png"
_SAVE_AFTER_SECONDS = 5
_BASELINES = {
    DICTIONARY: ("entropy", "lookahead", "deep"),
    CONSISTENT: ("entropy", "deep", "playout"),
}


@dataclass
class Progress:
    """A run's state, less its stage's own."""

    weights: Weights
    threads: int = 1
    """Torch's. Sums depend on it, and a network this small gains nothing from more."""
    updates: int = 0
    step: int = 0
    best: Tree = field(default_factory=dict)
    """The `weights` and `step` with the highest `rank`: the mean, then the validation mean.
    A starting policy that has another `fallback` than the run keeps it here."""
    history: list[Tree] = field(default_factory=list)


class Trainer:
    """Goes on from the run's saved state, or starts it. Hold the folder's lock meanwhile."""

    def __init__(self, run: Run) -> None:
        self._run = run
        self._stage: Stage | None = None
        settings = run.settings
        self._tree = GameTree(run.puzzle, settings.shortlister, shared=True)
        held_out = vary(run.puzzle, np.random.default_rng([settings.seed, 1]))
        self._validation = GameTree(held_out, settings.shortlister)
        if (run.folder / STATE).exists():
            saved = load_state(run.folder / STATE)
            self.progress = Progress(**saved["progress"])
            if saved["stage"] is not None:
                self._stage = self._stage_for(self.progress.updates - 1)
                self._stage.restore(saved["stage"])
        else:
            self.progress = Progress(
                run.init.weights if run.init else random_weights(settings.seed)
            )
        torch.set_num_threads(self.progress.threads)
        self._log = EventLog(run.folder, self.progress.history)

    def has_decisions(self) -> bool:
        """Whether some opening is a choice; if none is, nor is anything after it."""
        shortlister = self._run.settings.shortlister
        return any(len(shortlister.guesses(state)) > 1 for state in openings(self._run.puzzle))

    def train(self) -> Iterator[Progress]:
        """Train to the end, yielding at the start and after each update."""
        progress, settings = self.progress, self._run.settings
        if not progress.history:
            self._enter_start()
            self._record("start", {})
        self._save()
        saved = time.monotonic()
        yield progress
        last = settings.updates if self.has_decisions() else 0
        while progress.updates < last:
            self._update()
            if progress.updates == last:
                self._stage = None
            if self._stage is None or time.monotonic() - saved > _SAVE_AFTER_SECONDS:
                self._save()
                saved = time.monotonic()
            yield progress
        self._draw()

    def _stage_for(self, update: int) -> Stage:
        run = self._run
        if update < run.settings.ppo_updates:
            self._tree.prepare_openings()  # PPO would ask for them one at a time.
            return PPOStage(run.settings, run.puzzle, self.progress.weights)
        return IterationStage(run.settings, self._tree, self.progress.weights)

    def _enter_start(self) -> None:
        """Let the starting policy compete for the best as it plays, with its own fallback."""
        init = self._run.init
        if init and init.shortlister != self._run.settings.shortlister:
            trees = (GameTree(t.puzzle, init.shortlister) for t in (self._tree, self._validation))
            rank = [tree.score(init.weights).mean for tree in trees]
            best = {"rank": rank, "weights": init.weights, "step": 0}
            self.progress.best = best | {"fallback": init.shortlister.fallback}

    def _update(self) -> None:
        progress, settings = self.progress, self._run.settings
        if self._stage is None or progress.updates == settings.ppo_updates:
            self._stage = self._stage_for(progress.updates)
        done_before = settings.ppo_updates if progress.updates >= settings.ppo_updates else 0
        began = time.monotonic()
        progress.weights, steps, scalars = self._stage.update(progress.updates - done_before)
        scalars["time/steps_per_second"] = steps / (time.monotonic() - began)
        progress.updates += 1
        progress.step += steps
        if settings.save_every and progress.step % settings.save_every < steps:
            name = f"step-{progress.step}.safetensors"
            self._run.save_weights(name, progress.weights, progress.step)
        self._record(self._stage.name, scalars)

    def _record(self, stage: str, scalars: dict[str, float]) -> None:
        progress = self.progress
        score = self._tree.score(progress.weights)
        validation = self._validation.score(progress.weights).mean
        rank = [score.mean, validation]
        if not progress.best or rank > progress.best["rank"]:
            progress.best = {"rank": rank, "weights": progress.weights, "step": progress.step}
        scalars = scalars | {
            "eval/mean": score.mean,
            "eval/mean_guesses": score.mean_guesses,
            "eval/validation_mean": validation,
            "eval/losses": score.losses,
            "eval/fallback_share": score.fallback_share,
            **{f"eval/wins_at_{turn}": count for turn, count in enumerate(score.wins, 1)},
        }
        entry = {"stage": stage, "step": progress.step, "time": time.time(), "scalars": scalars}
        progress.history.append(entry)
        self._log.add(entry)

    def _save(self) -> None:
        """The state goes first, so a resumed run never replaces a checkpoint with an older one."""
        progress, run = self.progress, self._run
        stage = self._stage.snapshot() if self._stage else None
        save_state(run.folder / STATE, {"progress": vars(progress), "stage": stage})
        run.save_weights(LAST, progress.weights, progress.step)
        best = progress.best
        run.save_weights(BEST, best["weights"], best["step"], best.get("fallback"))

    def _draw(self) -> None:
        run, mask = self._run, self._run.settings.mask

        def mean_of(name: str) -> float:
            agent, points = Baseline(name, mask), run.puzzle.rules.points
            moves = (move for root in openings(run.puzzle) for move in walk(agent, root))
            total = sum(points[state.turn] for state, guess in moves if guess in state.candidates)
            return total / len(run.puzzle.answers)

        baselines = dict(zip(_BASELINES[mask], thread_map(mean_of, _BASELINES[mask]), strict=True))
        title = f"{describe(run.puzzle)}, mask {mask}"
        picture = draw_curve(self.progress.history, baselines, run.puzzle.rules, title)
        write_atomically(run.folder / CURVE, picture)


def train(out: str | Path, puzzle: Puzzle, **settings: Any) -> Policy:
    """`wordguess train` from Python, into the new folder `out`. Returns the best policy."""
    run = Run(Path(out), Settings.with_defaults(settings), puzzle)
    require_unused(run)
    with locked(run.folder):
        run.create()
        list(Trainer(run).train())
    return load_checkpoint(run.folder)
