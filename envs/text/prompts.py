"""The prompts for language models. The text environment, datasets and evaluation share them."""

from dataclasses import dataclass

from wordguess.envs.game.board import Board
from wordguess.envs.game.errors import one_of, whole_number
from wordguess.envs.game.naming import name_of
from wordguess.envs.game.puzzle import Puzzle
from wordguess.envs.game.words import DEFAULT_LENGTH, IN_WORDS
from wordguess.envs.state import State

BOARD, FEEDBACK = OBSERVATIONS = ("board", "feedback")
FAULTS = {
    "no_guess": "the reply names no guess",
    "not_in_dictionary": "{word} is not in the dictionary",
    "breaks_hint": "{word} breaks a hint of hard mode",
    "null": "the reply is empty",
    "cut_off": "the reply was cut off",
    "filtered": "the server withheld the reply",
    "only_reasoning": "the reply has reasoning but no answer",
    "overflow": "the chat outgrew the model's context",
    "context_full": "the reply filled the model's context",
}
"""Each kind of invalid reply, and how a report puts it."""
NO_GUESS, NOT_IN_DICTIONARY, BREAKS_HINT, NULL, CUT_OFF = [*FAULTS][:5]
FILTERED, ONLY_REASONING, OVERFLOW, CONTEXT_FULL = [*FAULTS][5:]
PROMPT_VERSION = 2
"""Version 1 did not say what the target is drawn from. Games that began with it resume with it."""

# The placeholder never has the puzzle's word length, so repeating it does not count as a guess.
_REPLY_FORM = "Reply with your guess in square brackets, like this: [{}]"
_TOOL_FORM = "Make each guess by calling the tool guess, until the game is over."
_UNEVEN = "Some answers are likelier than others."


@dataclass(frozen=True)
class Form:
    """The options that shape a game's prompts."""

    observation: str = BOARD
    """`"board"` repeats everything each turn; `"feedback"` says only what is new."""
    retries: int = 0
    """How many invalid replies in a game cost nothing."""
    brief: bool = False
    """Leaves out the rules and the reply's format, for a model that was trained on the game."""
    show_candidates: int = 0
    """The prompt lists the candidates whenever there are at most this many."""
    prompt_version: int = PROMPT_VERSION

    def __post_init__(self) -> None:
        one_of("the observation", self.observation, OBSERVATIONS)
        whole_number("`retries=`", self.retries, 0)
        whole_number("`show_candidates=`", self.show_candidates, 0)


class Dialogue:
    """Writes one game's prompts and checks its replies. Call `prompt` and `judge` alternately."""

    def __init__(self, puzzle: Puzzle, form: Form, tools: bool = False) -> None:
        self._reply_form = _REPLY_FORM.format("guess" if puzzle.length == 4 else "word")
        self._how = _TOOL_FORM if tools else self._reply_form
        self._puzzle, self._form = puzzle, form
        self._retries_left = form.retries
        self._complaint = ""
        self._begun = False

    @property
    def forfeited(self) -> bool:
        """Whether there have been more invalid replies than retries."""
        return self._retries_left < 0

    def prompt(self, board: Board) -> str:
        rows = [
            f"Guess {turn}: {guess}, marks: {' '.join(marks)}"
            for turn, (guess, marks) in enumerate(zip(board.guesses, board.marks, strict=True), 1)
        ]
        if self._form.observation == FEEDBACK and self._begun:
            lines = [] if self._complaint else rows[-1:] + self.candidates(board)
        else:
            lines = [] if self._form.brief else self._introduction()
            if self._form.brief and self._puzzle.length != DEFAULT_LENGTH:
                lines.append(f"Letters: {self._puzzle.length}")
            lines += [f"First letter: {board.initial}"] if board.initial else []
            lines += rows + self.candidates(board)
        if self._complaint:
            lines.append(f"Invalid reply: {self._complaint}")
            lines.append(
                "The game is over." if self.forfeited else f"Retries left: {self._retries_left}"
            )
        self._begun, self._board = True, board
        return "\n".join([*lines, f"Guesses left: {self._puzzle.rules.max_guesses - len(rows)}"])

    def candidates(self, board: Board) -> list[str]:
        """The line that lists the candidates, if they are few enough and the game goes on."""
        if not self._form.show_candidates or self.forfeited:
            return []
        state = State.on_board(board, self._puzzle)
        if state.over or len(state.indices) > self._form.show_candidates:
            return []
        order = ", likeliest first" if self._puzzle.has_odds else ""
        return [f"Words that can still be the target{order}: {', '.join(state.likeliest_first)}"]

    def judge(self, guess: str) -> str:
        """The fault in a guess, or `""` if it can be played. A fault uses up one retry."""
        if guess not in self._puzzle.dictionary:
            fault, self._complaint = NOT_IN_DICTIONARY if guess else NO_GUESS, self._explain(guess)
        elif broken := self._puzzle.broken_hint(self._board.guesses, self._board.marks, guess):
            fault, self._complaint = BREAKS_HINT, f'"{guess}" {broken}.'
        else:
            fault = self._complaint = ""
        self._retries_left -= bool(fault)
        return fault

    def _introduction(self) -> list[str]:
        retries = self._form.retries
        spared = f" (retries before that: {retries})" if retries else ""
        forfeit = f"An invalid reply ends the game with 0{spared}."
        source = [_source_of_targets(self._puzzle)] if self._form.prompt_version > 1 else []
        source += [_UNEVEN] if self._puzzle.has_odds else []
        return [self._puzzle.rules.text(self._puzzle.length), *source, self._how, forfeit, ""]

    def _explain(self, guess: str) -> str:
        if not guess:
            return f"it has no guess. {self._reply_form}"
        # The text has to stay within the observation space's length and letters.
        fits = len(guess) <= 20 and set(guess) <= set(self._puzzle.dictionary.alphabet)
        name = f'"{guess}"' if fits else "the guess"
        if len(guess) != self._puzzle.length:
            return f"{name} does not have {IN_WORDS[self._puzzle.length]} letters."
        return f"{name} is not in the dictionary."


def _source_of_targets(puzzle: Puzzle) -> str:
    words, answers = len(puzzle.dictionary), len(puzzle.answers)
    if answers == words:
        return f"Any word of the dictionary can be the target, and it has {words:,}."
    # The built-in and the published answers are common words. A user's own may be anything.
    kind = "common words" if name_of(puzzle) else "answers"
    return (
        f"The target is drawn from a fixed list of {answers:,} {kind}. "
        f"The dictionary's other {words - answers:,} words are never the target."
    )
