"""The training loop: update, measure, log, save."""

import time
from collections.abc import Iterator
from dataclasses import dataclass, field

import numpy as np
import torch

from wordguess.agents.baselines import RuleAgent
from wordguess.agents.files import write_atomically
from wordguess.agents.policy.agent import Policy
from wordguess.agents.policy.checkpoint import BEST, LAST
from wordguess.agents.policy.network import Weights
from wordguess.agents.state import State
from wordguess.agents.training.curve import draw_curve
from wordguess.agents.training.events import EventLog
from wordguess.agents.training.iteration import IterationStage
from wordguess.agents.training.measuring import measure
from wordguess.agents.training.ppo import PPOStage
from wordguess.agents.training.run import Run
from wordguess.agents.training.run_state import load_state, save_state
from wordguess.agents.training.scorer import random_weights
from wordguess.agents.training.stage import Stage, Tree
from wordguess.agents.training.variations import vary

STATE, CURVE = "state.safetensors", "curve.png"
_SAVE_AFTER_SECONDS = 5
_BASELINES = ("entropy", "lookahead", "deep")


@dataclass
class Progress:
    """A run's state, less its stage's own."""

    weights: Weights
    threads: int = 1
    """Torch's. Sums depend on it, and a network this small gains nothing from more."""
    updates: int = 0
    step: int = 0
    best: Tree = field(default_factory=dict)
    """The `weights` and `step` with the highest `rank`: the mean, then the validation mean."""
    history: list[Tree] = field(default_factory=list)


class Trainer:
    """Goes on from the run's saved state, or starts it. Hold the folder's lock meanwhile."""

    def __init__(self, run: Run) -> None:
        self._run = run
        self._stage: Stage | None = None
        settings = run.settings
        if (run.folder / STATE).exists():
            saved = load_state(run.folder / STATE)
            self.progress = Progress(**saved["progress"])
            if saved["stage"] is not None:
                self._stage = self._stage_for(self.progress.updates - 1)
                self._stage.restore(saved["stage"])
        else:
            self.progress = Progress(run.init or random_weights(settings.seed))
        torch.set_num_threads(self.progress.threads)
        self._validation = vary(run.dictionary, np.random.default_rng([settings.seed, 1]))
        self._log = EventLog(run.folder, self.progress.history)

    def has_decisions(self) -> bool:
        """Whether some opening is a choice; if none is, nor is anything after it."""
        dictionary, shortlister = self._run.dictionary, self._run.settings.shortlister
        openings = (State.start(initial, dictionary) for initial in dictionary.initials)
        return any(len(shortlister.guesses(state)) > 1 for state in openings)

    def train(self) -> Iterator[Progress]:
        """Train to the end, yielding at the start and after each update."""
        progress, settings = self.progress, self._run.settings
        if not progress.history:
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
        kind = PPOStage if update < run.settings.ppo_updates else IterationStage
        return kind(run.settings, run.dictionary, self.progress.weights)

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
        progress, shortlister = self.progress, self._run.settings.shortlister
        policy = Policy(progress.weights, shortlister)
        score = measure(policy, self._run.dictionary, shortlister)
        validation = measure(policy, self._validation, shortlister).mean
        rank = [score.mean, validation]
        if not progress.best or rank > progress.best["rank"]:
            progress.best = {"rank": rank, "weights": progress.weights, "step": progress.step}
        scalars = scalars | score.scalars() | {"eval/validation_mean": validation}
        entry = {"stage": stage, "step": progress.step, "time": time.time(), "scalars": scalars}
        progress.history.append(entry)
        self._log.add(entry)

    def _save(self) -> None:
        """The state goes first, so a resumed run never replaces a checkpoint with an older one."""
        progress, run = self.progress, self._run
        stage = self._stage.snapshot() if self._stage else None
        save_state(run.folder / STATE, {"progress": vars(progress), "stage": stage})
        run.save_weights(LAST, progress.weights, progress.step)
        run.save_weights(BEST, progress.best["weights"], progress.best["step"])

    def _draw(self) -> None:
        run, mask = self._run, self._run.settings.mask
        baselines = {
            name: measure(RuleAgent(name, mask), run.dictionary, run.settings.shortlister).mean
            for name in _BASELINES
        }
        title = f"mask {mask}, {len(run.dictionary):,} words"
        write_atomically(run.folder / CURVE, draw_curve(self.progress.history, baselines, title))
