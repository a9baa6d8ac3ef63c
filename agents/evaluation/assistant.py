"""Help with a game that is played somewhere else."""

import textwrap
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Unpack

from wordguess.agents.evaluation.reviewed import Review
from wordguess.agents.evaluation.reviews import review
from wordguess.agents.players.loading import AgentSource, prepare
from wordguess.agents.solver.estimates import QUICK_BEAM
from wordguess.agents.solver.moves import Valued
from wordguess.agents.solver.prices import Pricer, pricer
from wordguess.agents.support.display import Progress
from wordguess.envs.game.board import Board
from wordguess.envs.game.errors import InputError, NoWordFits, quoted
from wordguess.envs.game.loading import PuzzleOptions, PuzzleSource
from wordguess.envs.game.marks import typed_marks
from wordguess.envs.game.naming import stand_in_note
from wordguess.envs.game.puzzle import DICTIONARY
from wordguess.envs.game.words import IN_WORDS, lower_case, normal_word
from wordguess.envs.starts import widened_state
from wordguess.envs.state import State

_HELP = """\
Enter each guess's marks, as in {marks}, or paste its row of squares. {win} is a win.
  g: gold or green    s or y: silver or yellow    - . b or x: blank or grey
If you played another word, put it first: {word} {marks}.
undo takes back your last entry, and list shows all candidates.
more shows other good guesses, for when your game refuses a word.
new begins another game, help shows this again, and quit or Ctrl-D ends."""
_EXAMPLE_WORDS = {3: "cat", 4: "lane", 5: "crane", 6: "planet", 7: "trainer", 8: "relation"}
_WIDENED = (
    "No word among the answers fits, so any dictionary word now counts. If you mistyped, undo."
)


@dataclass
class _Step:
    """One entry of the undo history."""

    state: State | None
    suggested: str = ""
    own_word: str = ""
    offered: tuple[str, ...] = ()
    finished: State | None = None
    """The final state of the previous game, if this entry ended that game."""


class Assistant:
    """Suggests guesses for a game that you play somewhere else, as `wordguess play` does.

    Read `guess`, play it, and `enter` the marks that it got. Under the contest's rules, enter the
    first letter before that. When a game ends, `review` has its review.

    Args:
        agent: the agent that makes the suggestions; see `load`.
        dictionary, mask, progress, **lists: as for `compare`.

    Example:
        >>> assistant = Assistant("entropy", ["bills", "bolls", "cobra"])
        >>> assistant.enter("b"), assistant.guess
        ([], 'bills')
        >>> assistant.enter("g-ggg"), assistant.guess
        ([], 'bolls')
        >>> assistant.enter("ggggg")
        ['Won: 120 points']
    """

    def __init__(
        self,
        agent: AgentSource = "policy",
        dictionary: PuzzleSource = None,
        *,
        mask: str | None = None,
        progress: Progress = False,
        **lists: Unpack[PuzzleOptions],
    ) -> None:
        self.agent, self.puzzle = prepare(agent, dictionary, mask, 0, progress, **lists)
        self._steps = [self._new_game()]

    @property
    def state(self) -> State | None:
        """The game so far, or `None` until its first letter has been entered."""
        return self._steps[-1].state

    @property
    def own_word(self) -> str:
        """The word that the player entered without its marks, or `""`."""
        return self._steps[-1].own_word

    @property
    def guess(self) -> str:
        """The agent's suggestion. It is stored, so that `undo` brings back the same word."""
        step = self._steps[-1]
        step.suggested = step.suggested or self._with_answer_preferred(
            self.agent.ask_legal(self._begun())
        )
        return step.suggested

    @property
    def review(self) -> Review | None:
        """The review of the game that the last entry ended, if it ended one."""
        if (end := self._steps[-1].finished) is None:
            return None
        target = end.guesses[-1] if end.points else end.likeliest
        found = review(end.guesses, self.puzzle, target=target, mask=self._prices.mask)
        if end.points or len(end.indices) == 1:
            return found
        unknown = f"The answer is not known: {len(end.indices):,} words still fit."
        return replace(found, notes=[unknown, *found.notes], best_game=None)

    @property
    def _prices(self) -> Pricer:
        return pricer(self.agent.mask or DICTIONARY, QUICK_BEAM)

    def _with_answer_preferred(self, guess: str) -> str:
        """The guess, or an equally good answer if a built-in agent chose a word that is none."""
        state, is_built_in = self._begun(), self.agent.threaded or self.agent.name == "optimal"
        if is_built_in and guess not in state.puzzle.answer_list:
            with suppress(InputError):  # The solver refuses some rules.
                own = self._prices.price([(state, guess)])[state, guess].total
                ((total, word),) = self._prices.answers_first(state, [Valued(own, guess)])
                return word if total == own else guess
        return guess

    @property
    def offered(self) -> int:
        """How many other guesses `more` has offered in this state."""
        return len(self._steps[-1].offered)

    def more(self, n: int = 5) -> list[str]:
        """The next best guesses besides `guess` and those already offered."""
        step, prices = self._steps[-1], self._prices
        (move,) = prices.price([(self._begun(), None)], self.offered + n + 1).values()
        top = prices.answers_first(move.state, move.top_totals)
        words = [word for _, word in top if word not in (self.guess, *step.offered)][:n]
        step.offered += tuple(words)
        return words

    def enter(self, typed: str) -> list[str]:
        """Take a first letter, marks, a word, both or a command, and return the lines to show."""
        line = lower_case(typed.strip(), self.puzzle.dictionary.turkish)
        match typed.strip().lower():
            case "help":
                return self._help()
            case "more":
                return [f"Other good guesses: {' '.join(self.more()) or 'none'}"]
            case "list":
                return textwrap.wrap(" ".join(self._begun().likeliest_first), 78)
            case "undo" if len(self._steps) == 1:
                raise InputError("there is nothing to undo")
            case "undo":
                self._steps.pop()
            case "new":
                self._steps.append(self._new_game())
            case _ if self.state is None or (len(line) == 1 and self.puzzle.rules.tells_initial):
                begun = self._state_on(Board(line, (), ()))
                self._steps.append(_Step(begun))
                return self._widened() * (begun.puzzle != self.puzzle)
            case _:
                return self._move(self._begun(), line)
        return []

    def _help(self) -> list[str]:
        length = self.puzzle.length
        marks, word = "g-s".ljust(length, "-"), _EXAMPLE_WORDS[length]
        return _HELP.format(marks=marks, win="g" * length, word=word).splitlines()

    def _begun(self) -> State:
        if self.state is None:
            raise InputError("there are no candidates until a game begins with its first letter")
        return self.state

    def _state_on(self, board: Board) -> State:
        """The state on a board. If no word fits it, the error says why that may be."""
        try:
            return widened_state(board, self.puzzle)
        except NoWordFits as error:
            note = stand_in_note(self.puzzle)
            raise NoWordFits(f"{error}. {note}" if note else str(error)) from None

    def _widened(self) -> list[str]:
        return [_WIDENED, *filter(None, [stand_in_note(self.puzzle)])]

    def _new_game(self) -> _Step:
        return _Step(None if self.puzzle.rules.tells_initial else State.start("", self.puzzle))

    def _move(self, state: State, line: str) -> list[str]:
        length = self.puzzle.length
        word, marks = None, typed_marks(line, length)
        if marks is None:
            first, *rest = line.split() or [""]
            word = normal_word(first, length, state.rules.any_letters)
            marks = typed_marks("".join(rest), length)
            if word and not rest:
                state.require_hints_kept(word)
                self._steps.append(_Step(state, own_word=self.puzzle.spelled(word)))
                return []
            if not word or not marks:
                raise InputError(
                    f"{quoted(line)} is not {IN_WORDS[length]} marks, nor a word and its marks"
                )
        guesses = *state.guesses, word or self.own_word or self.guess
        after = self._state_on(Board(state.initial, guesses, (*state.marks, marks)))
        self._steps.append(
            replace(self._new_game(), finished=after) if after.over else _Step(after)
        )
        result = "Won" if after.points else "Out of guesses"
        end = f"{result}: {after.rules.show_game(after.points)}"
        return self._widened() * (after.puzzle != state.puzzle) + [end] * after.over
