"""The training loop: update, measure, log, save."""

import math
import time
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import asdict, dataclass, field

import numpy as np
import torch

from wordguess.agents.policy.network import Weights
from wordguess.agents.policy.run_files import BEST, CURVE, LAST, STATE, STEP
from wordguess.agents.policy.scorer import random_weights
from wordguess.agents.support.display import Progress, track
from wordguess.agents.support.files import write_atomically
from wordguess.agents.training.curve import WHOLE_MEAN, draw_curves, shown_mean
from wordguess.agents.training.events import EventLog
from wordguess.agents.training.game_tree import GameTree
from wordguess.agents.training.iteration import GENERAL_ROUNDS, IterationStage, has_converged
from wordguess.agents.training.ppo import PPOStage
from wordguess.agents.training.run import Run
from wordguess.agents.training.saved_state import Saved, load_state, save_state
from wordguess.agents.training.settings import MAY_DIFFER, PPO
from wordguess.agents.training.variations import validation_puzzle
from wordguess.envs.game.errors import log
from wordguess.envs.game.naming import describe
from wordguess.envs.starts import openings

_SAVE_AFTER_SECONDS = 5

Stage = PPOStage | IterationStage
"""A stage's `update` makes the update with a number, counted from 0. Its `snapshot` is all that
later updates depend on, besides the settings and the weights, and `restore` goes back to one."""


@dataclass
class RunState:
    """The saved state of a run, apart from its stage's snapshot."""

    weights: Weights
    threads: int = 1
    """Torch's thread count, which changes floating-point results. More would gain nothing."""
    updates: int = 0
    step: int = 0
    best: Saved = field(default_factory=dict)
    """The best checkpoint: its `weights`, `step`, mean in training (`rank[0]`) and mean in the
    `whole` game. If it is the starting policy, it may have its own `fallback` and `shortlist`."""
    history: list[Saved] = field(default_factory=list)


@contextmanager
def borrowed_torch() -> Iterator[None]:
    """Restore torch's thread count and the global random generators, which SB3 has to use."""
    threads, numpy_state = torch.get_num_threads(), np.random.get_state(legacy=False)
    try:
        with torch.random.fork_rng(devices=[]):
            yield
    finally:
        torch.set_num_threads(threads)
        np.random.set_state(numpy_state)


class Trainer:
    """Resumes a run from its saved state, or starts it. The caller must hold the folder's lock."""

    def __init__(self, run: Run) -> None:
        self._run = run
        self._stage: Stage | None = None
        settings = run.settings
        self._tree = GameTree(run.training_puzzle, settings.shortlister, shared=True)
        varied = validation_puzzle(run.puzzle)
        self._watched = {"eval/validation_mean": GameTree(varied, settings.shortlister)}
        """The games whose means are logged, but have no part in training or in its choices."""
        if run.targets:
            self._watched[WHOLE_MEAN] = GameTree(run.puzzle, settings.shortlister, shared=True)
        if (run.folder / STATE).exists():
            saved = load_state(run.folder / STATE)
            self.state = RunState(**saved["progress"])
            if saved["stage"] is not None:
                self._stage = self._stage_for(self.state.updates - 1)
                self._stage.restore(saved["stage"])
        else:
            start = run.init.weights if run.init else random_weights(settings.seed, settings.hidden)
            self.state = RunState(start)
        torch.set_num_threads(self.state.threads)
        logged = asdict(settings) | {"puzzle": describe(run.puzzle)}
        self._log = EventLog(run.folder, logged, self.state.history)

    def has_decisions(self) -> bool:
        """Whether any opening's shortlist offers a choice. If none does, no later state does."""
        shortlister, starts = self._run.settings.shortlister, openings(self._run.training_puzzle)
        return any(not s.settled and len(shortlister.cached(s.key).guesses) > 1 for s in starts)

    def finish(self, progress: Progress) -> None:
        """Train to the end, and log the start and each update."""
        state, learns, done = self.state, self.has_decisions(), 0.0
        with track(progress, "training") as advance:
            if not state.history:
                self._score_starting_policy()
                self._record("start", {}, {})
                self._keep_checkpoint()
            saved = -math.inf
            while True:
                left = self._updates_left() if learns else 0
                if not left or time.monotonic() - saved > _SAVE_AFTER_SECONDS:
                    self._save()
                    saved = time.monotonic()
                latest, show = state.history[-1], self._run.puzzle.rules.show_mean
                best = show(state.best.get("whole", state.best["rank"][0]))
                mean = f"mean {show(shown_mean(latest['scalars']))}, best {best}"
                log.info(f"{state.updates}. {latest['stage']}, step {state.step:,}: {mean}")
                share = state.updates / max(state.updates + left, 1)
                advance(share - done)
                done = share
                if not left:
                    break
                self._update()
            write_atomically(self._run.folder / CURVE, draw_curves([self._run]))
        if not learns:
            log.info("There is nothing to learn: no shortlist has more than one guess")
        log.info(f"The best checkpoint is from step {state.best['step']:,}, with a mean of {best}")

    def _updates_left(self) -> int:
        """How many more updates are certain to run. Policy iteration may add others."""
        state, settings = self.state, self._run.settings
        rounds = 0 if settings.stages == PPO else settings.rounds
        if rounds is None:
            done = [entry["scalars"] for entry in state.history[1 + settings.ppo_updates :]]
            # With held-out answers, the first rounds always run. They improve the play on those
            # answers, whose mistakes training cannot see.
            least = GENERAL_ROUNDS if self._run.targets else 1
            rounds = len(done) if has_converged(done, least) else max(len(done) + 1, least)
        return settings.ppo_updates + rounds - state.updates

    def _stage_for(self, update: int) -> Stage:
        run = self._run
        if update < run.settings.ppo_updates:
            self._tree.prepare_openings()  # This uses all cores, and PPO's games would use one.
            return PPOStage(run.settings, run.training_puzzle, self.state.weights)
        return IterationStage(run.settings, self._tree, self.state.weights)

    def _score_starting_policy(self) -> None:
        """Enter the starting policy as the best so far, scored with its own shortlists."""
        init = self._run.init
        if init and init.shortlister != self._run.settings.shortlister:
            games = self._tree.puzzle, self._run.puzzle
            means = {p: GameTree(p, init.shortlister).score(init.weights)[0].mean for p in {*games}}
            best = {"rank": [means[games[0]]], "whole": means[games[1]]}
            best |= {"weights": init.weights, "step": 0}
            self.state.best = best | {name: getattr(init.shortlister, name) for name in MAY_DIFFER}

    def _update(self) -> None:
        state, settings = self.state, self._run.settings
        if self._stage is None or state.updates == settings.ppo_updates:
            self._stage = self._stage_for(state.updates)
        done_before = settings.ppo_updates if state.updates >= settings.ppo_updates else 0
        began = time.monotonic()
        state.weights, steps, scalars, traces = self._stage.update(state.updates - done_before)
        scalars["time/steps_per_second"] = steps / (time.monotonic() - began)
        state.updates += 1
        state.step += steps
        self._keep_checkpoint(steps)
        self._record(self._stage.name, scalars, traces)

    def _keep_checkpoint(self, steps: int = 1) -> None:
        """Save the weights if the last `steps` passed a multiple of `save_every`."""
        state, every = self.state, self._run.settings.save_every
        if every and state.step % every < steps:
            self._run.save_weights(STEP.replace("*", str(state.step)), state.weights, state.step)

    def _record(self, stage: str, scalars: dict[str, float], traces: Mapping[str, object]) -> None:
        state = self.state
        score, fallback_share = self._tree.score(state.weights)
        scalars = scalars | {
            "eval/mean": score.mean,
            "eval/mean_guesses": score.total_guesses / score.games,
            **{name: tree.score(state.weights)[0].mean for name, tree in self._watched.items()},
            "eval/losses": score.losses,
            "eval/fallback_share": fallback_share,
            **{f"eval/wins_at_{turn}": count for turn, count in enumerate(score.wins, 1)},
        }
        if not state.best or score.mean >= state.best["rank"][0]:
            state.best = {"rank": [score.mean], "weights": state.weights, "step": state.step}
            state.best["whole"] = shown_mean(scalars)
        entry = {"stage": stage, "step": state.step, "time": time.time(), "scalars": scalars}
        entry["traces"] = traces
        state.history.append(entry)
        self._log.add(entry)

    def _save(self) -> None:
        """Save the state before the checkpoints, so that resuming never makes one older."""
        state, run = self.state, self._run
        stage = self._stage.snapshot() if self._stage else None
        save_state(run.folder / STATE, {"progress": vars(state), "stage": stage})
        run.save_weights(LAST, state.weights, state.step)
        best = state.best
        own = {name: best[name] for name in MAY_DIFFER if name in best}
        run.save_weights(BEST, best["weights"], best["step"], **own)
