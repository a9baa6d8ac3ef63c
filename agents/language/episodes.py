"""Whole games to train a language model on, for any tool: replies in, rewards out."""

from typing import Any
from unicodedata import normalize

from wordguess.agents.language.dataset import state_of
from wordguess.agents.solver.estimates import QUICK_BEAM
from wordguess.agents.wrappers import RegretReward
from wordguess.envs.game.errors import InputError, one_of
from wordguess.envs.game.puzzle import DICTIONARY, Puzzle
from wordguess.envs.starts import StateSource
from wordguess.envs.text.env import WordGuessTextEnv
from wordguess.envs.text.prompts import FEEDBACK, Dialogue, Form
from wordguess.envs.text.replies import Content, text_of

POINTS, REGRET = REWARDS = ("points", "regret")
_OVER = "The game is over."


class Episode:
    """One whole game for a language model. Show `prompt`, then call `reply`.

    `rewards` has one reward for each reply so far, and `reward()` is that of the whole game.

    Args:
        puzzle: the rules and word lists.
        target: the word to find. By default it is drawn at random.
        reward: `"points"` for the game's score, or `"regret"` for minus each guess's regret. A
            forfeit is then charged more than any play could cost in the turns that it leaves.
        beam: for regret, as for `RegretReward`.
        state: begin in this state, such as `"c tares -ss--"`. The target is one of its candidates.
        seed: seeds the target that is drawn.
        observation, **options: as for `WordGuessTextEnv`, but with `"feedback"` as the default.

    Example:
        >>> episode = Episode(wordguess.load_puzzle(["bills", "bolls", "cobra"]), "bolls")
        >>> feedback = [episode.reply(text) for text in ("I try [bills].", "[bolls]")]
        >>> episode.over, episode.rewards, episode.reward()
        (True, [0.0, 120.0], 120.0)
    """

    def __init__(
        self,
        puzzle: Puzzle,
        target: str | None = None,
        reward: str = POINTS,
        beam: int | None = QUICK_BEAM,
        observation: str = FEEDBACK,
        state: StateSource = None,
        seed: int | None = None,
        **options: Any,
    ) -> None:
        one_of("the reward", reward, REWARDS)
        if target is not None and seed is not None:
            raise InputError("give either `target=` or `seed=`, not both")
        game = WordGuessTextEnv(puzzle, mask=DICTIONARY, observation=observation, **options)
        self._env = RegretReward(game, beam) if reward == REGRET else game
        self._points = game.puzzle.rules.points if reward == REGRET else ()
        self.rewards: list[float] = []
        self.over = False
        prompt, self.info = self._env.reset(seed=seed, options={"target": target, "state": state})
        self.prompt: str = prompt

    def reply(self, text: Content) -> str:
        """Play the model's reply, and return what it is told next. After the end it earns 0."""
        if self.over:
            self.rewards.append(0.0)
            return _OVER
        told, paid, self.over, _, self.info = self._env.step(text_of(text))
        self.rewards.append(self._forfeit() if self.over and self.info["invalid"] else float(paid))
        return f"{told}\n{_OVER}" if self.over and _OVER not in told else told

    def reward(self) -> float:
        """The game's reward if it ends here. An unfinished game counts as forfeited."""
        return sum(self.rewards if self.over else [*self.rewards, self._forfeit()])

    def _forfeit(self) -> float:
        """The reward for forfeiting now, which is worse than that of any play from here on."""
        turn = len(self.info["state"].split()) // 2
        return float(-sum(points + 1 for points in self._points[turn:]))


class ToolGame:
    """A game for TRL's `environment_factory`, on the rows of `wordguess dataset --tools`.

    TRL offers the model each public method but `reset` and `get_reward` as a tool. The attribute
    `rewards` has one reward for each call of `guess` in the current game.

    Args:
        reward, beam: as for `Episode`.
        retries: how many invalid guesses in a game cost nothing.
        puzzle: as for `state_of`.
        show_candidates: list the candidates whenever there are at most this many. By default it is
            the number that the row was made with.

    Example:
        >>> from wordguess.agents.language import game_rows
        >>> puzzle = wordguess.load_puzzle(["bills", "bolls", "cobra"])
        >>> game = ToolGame(puzzle=puzzle)
        >>> game.reset(**next(game_rows(puzzle, ["cobra"])))
        >>> feedback = game.guess("cobra")
        >>> game.get_reward()
        150.0
    """

    def __init__(
        self,
        reward: str = POINTS,
        beam: int | None = QUICK_BEAM,
        retries: int = 0,
        puzzle: Puzzle | None = None,
        show_candidates: int | None = None,
    ) -> None:
        self._options: dict[str, Any] = {"reward": reward, "beam": beam, "retries": retries}
        self._puzzle, self._show_candidates = puzzle, show_candidates
        self.rewards: list[float] = []

    def reset(self, **row: Any) -> str | None:
        """Begin a row's game. Returns the candidates if they are due and its prompt lacks them."""
        if "target" not in row:
            raise InputError("the rows lack a target: write them with `write_dataset(tools=True)`")
        state, in_row = state_of(row, self._puzzle), row.get("show_candidates") or 0
        shown = in_row if self._show_candidates is None else self._show_candidates
        options: dict[str, Any] = {"show_candidates": shown, "state": state if state.turn else None}
        self._episode = Episode(state.puzzle, row["target"], brief=True, **options, **self._options)
        self.rewards = self._episode.rewards
        due = Dialogue(state.puzzle, Form(show_candidates=shown)).candidates(state.board)
        return f"\n{due[0]}" if due and len(state.indices) > in_row else None

    def guess(self, word: str) -> str:
        """Guess a word, and get its marks.

        Args:
            word: A word from the dictionary.

        Returns:
            The word's marks and the guesses left, or why it is invalid.
        """
        # Keep only the letters, or `read_reply` could pick a guess out of a whole sentence.
        letters = "".join(filter(str.isalpha, normalize("NFC", str(word))))
        return self._episode.reply(f"[{letters}]")

    def get_reward(self) -> float:
        return self._episode.reward()
