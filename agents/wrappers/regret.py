"""`RegretReward`, a wrapper that pays each move minus its regret."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from gymnasium.utils import RecordConstructorArgs
from gymnasium.vector import VectorEnv

from wordguess.agents.features.env import FeaturesEnv, FeaturesGame
from wordguess.agents.solver.estimates import QUICK_BEAM
from wordguess.agents.solver.moves import Decision
from wordguess.agents.solver.prices import pricer
from wordguess.agents.solver.search import require_searchable
from wordguess.agents.wrappers.move_rewards import MoveReward, VectorMoveReward
from wordguess.envs.env import Info, WordGuessEnv
from wordguess.envs.game.board import read_board
from wordguess.envs.game.puzzle import DICTIONARY, Puzzle, checked_mask
from wordguess.envs.kernels.jit import Array
from wordguess.envs.state import State
from wordguess.envs.text.env import WordGuessTextEnv
from wordguess.envs.vector import WordGuessVectorEnv

NO_ACTION = -1
"""The `best_action` of a game that is over."""
_NO_MOVE: Info = {"points": 0.0, "exact": True}
_WHERE = (
    "RegretReward goes around a wordguess environment or its native vector form, "
    "inside any wrapper that changes the observations or actions"
)


class RegretReward(MoveReward, RecordConstructorArgs):
    """Pay each move minus its regret, the expected points that it gives away.

    A best guess gets 0. An invalid guess that forfeits the game gives away the whole value of its
    state, and a reply that may be retried costs nothing.

    ## Info
    - `points`: the environment's own reward.
    - `exact`: whether the move's price was exact, and not an estimate.
    - `best_action`: a best action in the state just reached, as a label for imitation. In a
      features environment it is the best on the shortlist, and in a text one it is a word. Once the
      game is over it is -1, or `""` in a text environment.

    Args:
        env: a raw, text or features environment, single or from `make_vec`, whose spaces no other
            wrapper has changed.
        beam: the width of the estimates where an exact price takes too much work. With `None`,
            every price is exact.
        mask: the words that the best play may use. By default it is the environment's own mask,
            and `"dictionary"` for a text environment.

    Example:
        >>> words = ["bills", "bolls", "cobra"]
        >>> env = RegretReward(gymnasium.make("wordguess:WordGuess-v0", dictionary=words))
        >>> _ = env.reset(options={"target": "bolls"})
        >>> _, reward, _, _, info = env.step(words.index("cobra"))
        >>> reward, words[info["best_action"]]
        (-15.0, 'bolls')
    """

    WHERE, NO_MOVE = _WHERE, _NO_MOVE

    def __new__(
        cls, env: Any = None, beam: int | None = QUICK_BEAM, mask: str | None = None
    ) -> Any:
        if isinstance(env, VectorEnv):
            return _VectorRegretReward(env, beam, mask)
        return super().__new__(cls)

    def __init__(self, env: Any, beam: int | None = QUICK_BEAM, mask: str | None = None) -> None:
        RecordConstructorArgs.__init__(self, beam=beam, mask=mask)
        MoveReward.__init__(self, env, WordGuessEnv | WordGuessTextEnv)
        game = self._game
        self._text = isinstance(game, WordGuessTextEnv)
        self._features = game.game if isinstance(game, FeaturesEnv) else None
        self._judge = _Judge(game.puzzle, mask or (DICTIONARY if self._text else game.mask), beam)
        self._view: Any = None

    def _follow(self, observation: Any, info: Info) -> None:
        if self._text:
            self._view = _View(State.parse(info["state"], self._judge.puzzle))
        else:
            self._view = self._judge.view(observation, self._features, self._view)

    def _pay(self, action: Any, over: bool, info: Info) -> tuple[float, Info]:
        if not self._text:
            decision = self._view.decision(action)
        elif not info["invalid"]:
            decision = self._view.state, info["guess"]
        else:  # An invalid reply is a decision only if it forfeits the game.
            decision = (self._view.state, None) if over else None
        rewards, exact = self._judge.rewards([decision])
        return float(rewards[0]), {"exact": bool(exact[0])}

    def _labels(self, over: bool) -> Info:
        action = int(self._judge.best_actions([None if over else self._view])[0])
        if self._text:
            return {"best_action": "" if over else self._judge.puzzle.dictionary.words[action]}
        return {"best_action": action}


class _VectorRegretReward(VectorMoveReward):
    WHERE, NO_MOVE = _WHERE, _NO_MOVE

    def __init__(self, env: VectorEnv[Any, Any, Any], beam: int | None, mask: str | None) -> None:
        super().__init__(env, WordGuessVectorEnv)
        self._judge = _Judge(self._game.puzzle, mask or self._game.mask, beam)
        self._views: list[Any] = [None] * self.num_envs

    def _follow(self, observations: Array) -> None:
        features = getattr(self._game, "games", [None] * self.num_envs)
        self._views = list(map(self._judge.view, observations, features, self._views))

    def _pay(self, actions: Any) -> tuple[Array, Info]:
        slots = zip(self._views, actions, self._finished, strict=True)
        decisions = [None if idle else view.decision(action) for view, action, idle in slots]
        rewards, exact = self._judge.rewards(decisions)
        return rewards, {"exact": exact}

    def _labels(self, going: Array, final_obs: Array | None = None) -> Info:
        ended, views = getattr(self._game, "ended", {}), list[_View | None]([None] * self.num_envs)
        for slot in np.flatnonzero(going).tolist():
            if final_obs is None:
                views[slot] = self._views[slot]
            else:
                views[slot] = self._judge.view(final_obs[slot], ended.get(slot), None)
        return {"best_action": self._judge.best_actions(views)}


class _View(NamedTuple):
    """One game as its player sees it."""

    state: State
    shortlist: Sequence[str] = ()
    """In a features environment, the guess that each action stands for."""

    def decision(self, action: Any) -> Decision:
        words = self.shortlist or self.state.dictionary.words
        guess = words[int(action) % len(words)]
        return self.state, guess if self.state.allows(guess) else None


class _Judge:
    """Reads games from their observations, prices their moves and finds their best actions."""

    def __init__(self, puzzle: Puzzle, mask: str, beam: int | None) -> None:
        require_searchable(puzzle.rules, beam)
        self.puzzle = puzzle
        self._rule = checked_mask(mask), beam  # Holding the pricer would pickle its cache too.

    def view(self, board: Array, features: FeaturesGame | None, before: _View | None) -> _View:
        """View a features game, or else a board. That reuses `before` if it is the same game."""
        puzzle = self.puzzle
        if features:
            words = puzzle.dictionary.words
            return _View(features.state, [words[i] for i in features.shortlist.guesses])
        initial, guesses, marks = read_board(board, puzzle)
        state = before.state if before else State.start(initial, puzzle)
        if state.board != (initial, tuple(guesses[: state.turn]), tuple(marks[: state.turn])):
            state = State.start(initial, puzzle)
        for guess, row in zip(guesses[state.turn :], marks[state.turn :], strict=True):
            state = state.refereed(puzzle.dictionary.index[guess], puzzle.code_of(row))
        return _View(state)

    def rewards(self, decisions: Sequence[Decision | None]) -> tuple[Array, Array]:
        """Each slot's reward, and whether it is exact. A slot that decided nothing gets 0."""
        moves = pricer(*self._rule).price(filter(None, decisions))
        # A probe is never paid for leaving the mask.
        regrets = [max(moves[made].regret, 0) if made else 0 for made in decisions]
        exact = [not made or moves[made].exact for made in decisions]
        return 0.0 - np.array(regrets), np.array(exact)

    def best_actions(self, views: Sequence[_View | None]) -> Array:
        """A best action in each game, or `NO_ACTION` for `None`."""
        playing = {slot: view for slot, view in enumerate(views) if view}
        price, actions = pricer(*self._rule).price, np.full(len(views), NO_ACTION)
        # The first guess of a shortlist is usually a best one, which spares pricing the others.
        firsts = {slot: (s, words[0] if words else None) for slot, (s, words) in playing.items()}
        moves = price(firsts.values())
        doubtful = [playing[slot] for slot, first in firsts.items() if moves[first].regret > 0]
        moves |= price((state, word) for state, words in doubtful for word in words)
        for slot, (state, words) in playing.items():
            if not words:
                actions[slot] = state.dictionary.index[moves[state, None].best]
            elif moves[firsts[slot]].regret > 0:
                actions[slot] = np.argmin([moves[state, word].regret for word in words])
            else:
                actions[slot] = 0
        return actions
