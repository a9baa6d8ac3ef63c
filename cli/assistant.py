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
from wordguess.envs import Dictionary, InputError
from wordguess.envs.errors import quoted
from wordguess.envs.words import normal_word

_LISTED = 8
_HELP = """\
Enter each guess's marks, as in g-s--, or paste its row of squares. ggggg is a win.
  g: gold or green    s or y: silver or yellow    - . b or x: blank or grey
If you played another word, put it first: crane g-s--.
undo takes back your last entry, and list shows all candidates.
A single letter begins a new game. Ctrl-D quits."""


@dataclass(frozen=True)
class _Step:
    """What the player is asked: the marks of `guess` in `state`, or without one a first letter."""

    state: State | None = None
    guess: str = ""
    own: bool = False
    """Whether the guess is the player's own, and not the agent's."""


def assist(agent: Agent, dictionary: Dictionary) -> None:
    for line in _HELP.splitlines():
        say(line)
    with suppress(EOFError):
        _Assistant(agent, dictionary).run()


class _Assistant:
    def __init__(self, agent: Agent, dictionary: Dictionary) -> None:
        self._agent, self._dictionary = agent, dictionary
        self._steps = [_Step()]

    def run(self) -> None:
        while True:
            ask_until_valid(self._introduce(), self._enter)

    def _introduce(self) -> str:
        """Show the current step, and return its question."""
        step = self._steps[-1]
        if step.state is None:
            return "\nFirst letter: "
        if step.own:
            unknown = "" if step.guess in self._dictionary else " (not in the dictionary)"
            return f"Marks for {step.guess}{unknown}: "
        with prints_aside():
            guess = step.guess or ask_legal(self._agent, step.state)
        self._steps[-1] = _Step(step.state, guess)  # Kept, so that undo finds the same guess.
        _describe(step.state, guess)
        return "Marks: "

    def _enter(self, line: str) -> None:
        step = self._steps[-1]
        if line == "undo":
            if len(self._steps) == 1:
                raise InputError("there is nothing to undo")
            self._steps.pop()
        elif line == "list":
            if step.state is None:
                raise InputError("there are no candidates until a game begins")
            for row in textwrap.wrap(" ".join(step.state.candidates), 78):
                say(row)
        elif step.state is None or len(line) == 1:
            self._steps.append(_Step(State.start(line, self._dictionary)))
        else:
            self._steps.append(_next_step(step.state, step.guess, line))


def _describe(state: State, guess: str) -> None:
    count = len(state.candidates)
    listed = f": {' '.join(state.candidates)}" if count <= _LISTED else ""
    say(f"{count:,} candidate{'s' * (count > 1)} left{listed}")
    print(f"Guess {state.turn + 1}: {guess}", flush=True)


def _next_step(state: State, guess: str, line: str) -> _Step:
    """After a line of marks, a word, or both."""
    marks = typed_marks(line)
    if marks is None:
        first, *rest = line.split()
        word, marks = normal_word(first), typed_marks("".join(rest))
        if word and not rest:
            return _Step(state, word, own=True)
        if not word or not marks:
            raise InputError(f"{quoted(line)} is not five marks, nor a word and its five marks")
        guess = word
    state = state.after_any(guess, marks)
    if not state.over:
        return _Step(state)
    say(f"Won: {state.points} points" if state.points else "Out of guesses: 0 points")
    return _Step()
