"""`wordguess play` in a terminal: help with a game that is played somewhere else."""

import textwrap
from contextlib import suppress
from dataclasses import dataclass

from wordguess.agents import Agent, State
from wordguess.agents.protocol import ask_legal
from wordguess.cli.exits import say
from wordguess.cli.inputs import prints_aside
from wordguess.cli.prompts import ask_until_valid
from wordguess.cli.typed_marks import typed_marks
from wordguess.envs import InputError, Puzzle, load_puzzle
from wordguess.envs.errors import quoted
from wordguess.envs.lists import describe
from wordguess.envs.words import lower_case, normal_word

_LISTED = 8
_HELP = """\
Enter each guess's marks, as in g-s--, or paste its row of squares. ggggg is a win.
  g: gold or green    s or y: silver or yellow    - . b or x: blank or grey
If you played another word, put it first: crane g-s--.
undo takes back your last entry, and list shows all candidates.
new begins another game, help shows this again, and quit or Ctrl-D ends."""


@dataclass(frozen=True)
class _Step:
    """What the player is asked: the marks of `guess` in `state`, or without one a first letter."""

    state: State | None = None
    guess: str = ""
    own: bool = False
    """Whether the guess is the player's own, and not the agent's."""


def assist(agent: Agent, puzzle: Puzzle) -> None:
    say(f"Playing under {describe(puzzle)}")
    _help()
    with suppress(EOFError):
        _Assistant(agent, puzzle).run()


def _help() -> None:
    for line in _HELP.splitlines():
        say(line)


class _Assistant:
    def __init__(self, agent: Agent, puzzle: Puzzle) -> None:
        self._agent, self._puzzle = agent, puzzle
        self._steps = [_new_game(puzzle)]

    def run(self) -> None:
        while True:
            ask_until_valid(self._introduce(), self._enter)

    def _introduce(self) -> str:
        """Show the current step, and return its question."""
        step = self._steps[-1]
        if step.state is None:
            return "\nFirst letter: "
        if step.own:
            unknown = "" if step.guess in self._puzzle.dictionary else " (not in the dictionary)"
            return f"Marks for {step.guess}{unknown}: "
        with prints_aside():
            guess = step.guess or ask_legal(self._agent, step.state)
        self._steps[-1] = _Step(step.state, guess)  # Kept, so that undo finds the same guess.
        _describe(step.state, guess)
        return "Marks: "

    def _enter(self, typed: str) -> None:
        step, line = self._steps[-1], lower_case(typed, self._puzzle.dictionary.turkish)
        command = typed.lower()
        if command == "quit":
            raise EOFError
        if command == "help":
            _help()
        elif command == "undo":
            if len(self._steps) == 1:
                raise InputError("there is nothing to undo")
            self._steps.pop()
        elif command == "list":
            if step.state is None:
                raise InputError("there are no candidates until a game begins")
            for row in textwrap.wrap(" ".join(step.state.candidates), 78):
                say(row)
        elif command == "new":
            self._steps.append(_new_game(self._puzzle))
        elif step.state is None or (len(line) == 1 and self._puzzle.rules.tells_initial):
            self._steps.append(_Step(State.start(line, self._puzzle)))
        else:
            self._steps.append(_next_step(step.state, step.guess, line) or _new_game(self._puzzle))


def _new_game(puzzle: Puzzle) -> _Step:
    return _Step() if puzzle.rules.tells_initial else _Step(State.start("", puzzle))


def _describe(state: State, guess: str) -> None:
    count = len(state.candidates)
    listed = f": {' '.join(state.candidates)}" if count <= _LISTED else ""
    say(f"{count:,} candidate{'s' * (count > 1)} left{listed}")
    print(f"Guess {state.turn + 1}: {guess}", flush=True)


def _next_step(state: State, guess: str, line: str) -> _Step | None:
    """After a line of marks, a word, or both. `None` if the game is over."""
    marks = typed_marks(line)
    if marks is None:
        first, *rest = line.split()
        word, marks = normal_word(first, state.rules.any_letters), typed_marks("".join(rest))
        if word and not rest:
            return _Step(state, state.spelled(word), own=True)
        if not word or not marks:
            raise InputError(f"{quoted(line)} is not five marks, nor a word and its five marks")
        guess = word
    state = _after(state, guess, marks)
    if not state.over:
        return _Step(state)
    say(f"Won: {state.points} points" if state.points else "Out of guesses: 0 points")
    return None


def _after(state: State, guess: str, marks: str) -> State:
    """The other game's answers may not be ours, so when none fits, any word can be the target."""
    try:
        return state.after_any(guess, marks)
    except InputError:
        every = load_puzzle(state.dictionary, state.rules, answers=state.dictionary)
        if every == state.puzzle:
            raise
    wider = State.start(state.initial, every)
    for row in zip((*state.guesses, guess), (*state.marks, marks), strict=True):
        wider = wider.after_any(*row)
    say("No word among the answers fits, so any dictionary word now counts. If you mistyped, undo.")
    return wider
