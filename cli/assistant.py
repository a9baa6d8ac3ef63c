"""`wordguess play` in a terminal: help with a game that is played somewhere else."""

from contextlib import suppress
from functools import partial

from wordguess.agents import Agent, State
from wordguess.agents.protocol import ask_legal
from wordguess.cli.exits import say
from wordguess.cli.prompts import ask_until_valid
from wordguess.envs import Dictionary

_LISTED = 8


def assist(agent: Agent, dictionary: Dictionary) -> None:
    say("Enter each guess's marks: g gold, s silver, - blank, as in g-s--. ggggg is a win.")
    say("If you played another word, put it first: crane g-s--.")
    say("A single letter begins a new game. Ctrl-D quits.")
    with suppress(EOFError):
        while True:
            state = ask_until_valid("\nFirst letter: ", partial(State.start, dictionary=dictionary))
            while not state.over:
                guess = ask_legal(agent, state)
                count = len(state.candidates)
                listed = f": {' '.join(state.candidates)}" if count <= _LISTED else ""
                say(f"{count:,} candidate{'s' * (count > 1)} left{listed}")
                print(f"Guess {state.turn + 1}: {guess}", flush=True)
                state = ask_until_valid("Marks: ", partial(_understand, state, guess))
            say(f"Won: {state.points} points" if state.points else "Out of guesses: 0 points")


def _understand(state: State, guess: str, line: str) -> State:
    match line.split():
        case [letter] if len(letter) == 1:
            return State.start(letter, state.dictionary)
        case [word, marks]:
            return state.after(word, marks)
        case [word] if word in state.dictionary:
            return ask_until_valid(f"Marks for {word}: ", partial(state.after, word))
    return state.after(guess, line)
