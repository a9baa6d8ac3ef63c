"""Many games of `WordGuessFeatures-v0`, whose shortlists are made on all cores."""

from typing import Any

import gymnasium
import numpy as np
from gymnasium.error import InvalidAction
from gymnasium.vector import AutoresetMode, SyncVectorEnv

from wordguess.agents.measures.funnel import SHORTLIST
from wordguess.agents.state import openings
from wordguess.agents.threads import thread_list
from wordguess.agents.wrappers import Env, Step
from wordguess.envs.env import WordGuessEnv, checked_action
from wordguess.envs.kernels.jit import Array
from wordguess.envs.vector import at_least, checked_autoreset


class _Ahead(gymnasium.Wrapper[Array, Any, Array, Any]):
    """Can take its next step early, and keeps the result for `step`."""

    def __init__(self, env: Env) -> None:
        super().__init__(env)
        self.playing = False
        self._taken: Step | None = None

    def reset(self, **arguments: Any) -> tuple[Array, dict[str, Any]]:
        result = self.env.reset(**arguments)
        self.playing, self._taken = True, None
        return result

    def step_early(self, action: Any) -> None:
        self._taken = self.step(action)

    def step(self, action: Any) -> Step:
        result, self._taken = self._taken or self.env.step(action), None
        self.playing = not (result[2] or result[3])
        return result


class FeaturesVectorEnv(SyncVectorEnv):
    """It takes the single environment's arguments, and an `autoreset_mode`."""

    metadata = WordGuessEnv.metadata

    def __init__(
        self,
        num_envs: int = 1,
        autoreset_mode: AutoresetMode | str = AutoresetMode.NEXT_STEP,
        **arguments: Any,
    ) -> None:
        slots = range(at_least(1, num_envs, "num_envs"))
        self._games = [_Ahead(gymnasium.make("WordGuessFeatures-v0", **arguments)) for _ in slots]
        makers: list[Any] = [lambda game=game: game for game in self._games]
        super().__init__(makers, autoreset_mode=checked_autoreset(autoreset_mode))

    def reset(self, **arguments: Any) -> Any:
        puzzle = self._games[0].get_wrapper_attr("puzzle")
        if self.num_envs > len(puzzle.initials):  # Most openings will be needed.
            thread_list(self._games[0].get_wrapper_attr("shortlister"), openings(puzzle))
        return super().reset(**arguments)

    def step(self, actions: Any) -> Any:
        if np.shape(actions) != (self.num_envs,):
            raise InvalidAction(
                f"the actions must have shape {(self.num_envs,)}, not {np.shape(actions)}"
            )
        moves = [move for move in zip(self._games, actions, strict=True) if move[0].playing]
        for _, action in moves:  # Before any game moves.
            checked_action(action, SHORTLIST)
        if self.render_mode != "human":  # Its boards are printed in order.
            thread_list(lambda move: move[0].step_early(move[1]), moves)
        return super().step(actions)
