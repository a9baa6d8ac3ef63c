"""The contest's `init` and `guess` functions in Python, for any agent."""

from collections.abc import Sequence

from wordguess.agents import State, load
from wordguess.agents.players.loading import AgentSource
from wordguess.agents.players.puzzles import rules_of
from wordguess.agents.protocol import as_player
from wordguess.contest.length import LENGTH
from wordguess.envs import Dictionary, InputError
from wordguess.envs.game.marks import BLANK, GOLD, SILVER
from wordguess.envs.game.rules import CONTEST


class Contestant:
    """Wraps an agent in the two functions that a contest entry defines, `init` and `guess`.

    Args:
        agent: an agent, or a name or path that `wordguess.agents.load` accepts. One that was made
            for other rules than the contest's is refused.

    Example:
        >>> entry = Contestant("entropy")
        >>> entry.init(3, "billsbollscobra")
        >>> entry.guess(1, 5, "b", None, None)
        'bills'
        >>> entry.guess(1, 4, "b", [True, False, True, True, True], [False] * 5)
        'bolls'
    """

    def __init__(self, agent: AgentSource = "policy") -> None:
        self._agent = load(agent)
        rules_of([as_player(self._agent)], CONTEST)  # Refuses an agent of other rules.
        self._dictionary: Dictionary | None = None
        self._last: tuple[State, str] | None = None

    def init(self, num_scramble: int, scramble: str) -> None:
        """Take the dictionary: `num_scramble` words run together, in any order."""
        if len(scramble) != num_scramble * LENGTH:
            raise InputError(f"{len(scramble)} letters are not {num_scramble} five-letter words")
        starts = range(0, len(scramble), LENGTH)
        self._dictionary = Dictionary(scramble[i : i + LENGTH] for i in starts)
        self._last = None

    def guess(
        self,
        num_testcase: int,
        remaining_guesses: int,
        initial_letter: str,
        gold: Sequence[bool] | None,
        silver: Sequence[bool] | None,
    ) -> str:
        """The next guess. `gold` and `silver` flag the marks of the previous one.

        A call with 5 remaining guesses begins a new game, and its flags may be `None`.
        """
        if self._dictionary is None:
            raise InputError("guess was called before init")
        if remaining_guesses == CONTEST.max_guesses:
            state = State.start(initial_letter, self._dictionary)
        elif self._last is None or remaining_guesses != self._last[0].guesses_left - 1:
            raise InputError(f"remaining_guesses is {remaining_guesses}, which is out of turn")
        elif gold is None or silver is None:
            raise InputError("gold and silver are needed after the first guess")
        else:
            flags = zip(gold, silver, strict=True)
            marks = "".join(GOLD if g else SILVER if s else BLANK for g, s in flags)
            state = self._last[0].after(self._last[1], marks)
        self._last = state, self._agent.guess(state)
        return self._last[1]
