"""The contest's interfaces for any agent: its text protocol, and `init` and `guess` in Python."""

from collections.abc import Iterable, Iterator, Sequence

from wordguess.agents import State, load
from wordguess.agents.players.loading import AgentSource, prepare, require_agent
from wordguess.agents.players.puzzles import rules_of
from wordguess.agents.protocol import as_player
from wordguess.envs import Dictionary, InputError
from wordguess.envs.game.errors import quoted
from wordguess.envs.game.loading import PuzzleSource
from wordguess.envs.game.marks import BLANK, GOLD, SILVER, all_codes
from wordguess.envs.game.puzzle import Puzzle
from wordguess.envs.game.rules import CONTEST

LENGTH = 5


def require_five_letters(length: int, interface: str) -> None:
    if length != LENGTH:
        raise InputError(f"{interface} is for the contest's words of five letters, not {length}")


def refuse_odds(puzzle: Puzzle, interface: str) -> None:
    if puzzle.has_odds:
        raise InputError(f"{interface} is for the contest, whose targets have no odds and no past")


def answer_lines(
    agent: AgentSource, dictionary: PuzzleSource, lines: Iterable[str]
) -> Iterator[str]:
    """Play the contest's text protocol: yield a guess for each line of input that needs one.

    Lines are read lazily, so they may come from a pipe that waits for each guess. A malformed line
    raises an `InputError` with its number.

    Args:
        agent: an agent, or a name or path that `wordguess.agents.load` accepts.
        dictionary: a path, a sequence of words or a `Puzzle`. `None` gives the agent's own list,
            or else the built-in one.
        lines: the number of games, then for each game its first letter and the marks of each
            guess, such as `g-s--`. The winning marks `ggggg` may be left out, and get no answer.

    Example:
        >>> list(answer_lines("entropy", ["bills", "bolls", "cobra"], ["2", "b", "g-ggg", "c"]))
        ['bills', 'bolls', 'cobra']
    """
    player, puzzle = prepare(agent, dictionary)
    require_five_letters(puzzle.length, "the text protocol")
    games: int | None = None
    begun = 0
    state, guess = None, ""
    for number, raw in enumerate(lines, 1):
        if not (line := raw.strip().lower()):
            continue
        try:
            if games is None:
                games = _count(line)
                continue
            if len(line) == 1:
                begun += 1
                if begun > games:
                    raise InputError(f"game {begun} begins, but the first line announced {games}")
                state = State.start(line, puzzle)
            else:
                state = _after_marks(state, guess, line)
            if state is not None:
                guess = player.ask_legal(state)
                yield guess
        except InputError as error:
            raise InputError(f"line {number}: {error}") from error


def _count(line: str) -> int:
    if not (line.isascii() and line.isdigit() and len(line) < 19):
        raise InputError(f"{quoted(line)} is not the number of games")
    return int(line)


def _after_marks(state: State | None, guess: str, line: str) -> State | None:
    """The next state, or `None` after a win."""
    if line not in all_codes(LENGTH):
        raise InputError(f"{quoted(line)} is neither a first letter nor five marks, each g, s or -")
    if state is None:
        raise InputError(f"a first letter must begin the game, not the marks {line}")
    if line == GOLD * LENGTH:
        return None
    if state.guesses_left == 1:
        raise InputError(
            f"all {state.rules.max_guesses} guesses are used, so a first letter must follow"
        )
    return state.after(guess, line)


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
        self._agent = require_agent(load(agent))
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
