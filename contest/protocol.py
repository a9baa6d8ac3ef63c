"""The contest's text protocol, for playing against another program."""

from collections.abc import Iterable, Iterator

from wordguess.agents import State
from wordguess.agents.players.loading import AgentSource, prepare
from wordguess.contest.length import LENGTH, require_five_letters
from wordguess.envs import InputError
from wordguess.envs.game.errors import quoted
from wordguess.envs.game.marks import GOLD, all_codes
from wordguess.envs.game.puzzle import PuzzleSource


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
