"""`solve` and its result: all that `wordguess solve` does."""

from dataclasses import dataclass
from typing import Any, Unpack

from wordguess.agents.decision_trees import tree_text
from wordguess.agents.outputs import JSON, FilePath, Outputs
from wordguess.agents.solver.proofs import Solution, solve_opening
from wordguess.agents.support.display import Progress, Table, track
from wordguess.envs.game.errors import InputError, printable
from wordguess.envs.game.loading import PuzzleOptions, PuzzleSource, load_puzzle
from wordguess.envs.game.naming import describe, name_of, provenance
from wordguess.envs.game.puzzle import DICTIONARY, Puzzle
from wordguess.envs.game.words import lower_case
from wordguess.envs.state import State


@dataclass(frozen=True, repr=False)
class Optimum:
    """The best play that `solve` found. Print it for the table."""

    puzzle: Puzzle
    proven: bool
    solutions: dict[str, Solution]
    """The solution for each first letter, or for `""` if the rules tell none."""
    words: int
    total: int
    total_guesses: int
    losses: int

    @property
    def weight(self) -> int:
        """The summed odds of the words, by which a total is divided to give a mean."""
        return sum(map(self._weight_of, self.solutions))

    def _weight_of(self, initial: str) -> int:
        return self.puzzle.weight_of(self.puzzle.opening(initial))

    def summary(self) -> dict[str, Any]:
        """What `--json` prints."""
        weight, guesses = self.weight, self.total_guesses
        letters = {
            initial: {"words": s.words, "total": s.total, "opening": s.opening}
            for initial, s in self.solutions.items()
            if initial
        }
        opening = None if letters else self.solutions[""].opening
        return (
            {"rules": self.puzzle.rules.name, "lists": name_of(self.puzzle)}
            | {"total": self.total, "words": self.words, "mean": self.total / weight}
            | ({"weight": weight} if self.puzzle.has_odds else {})
            | {"total_guesses": guesses, "mean_guesses": guesses / weight, "losses": self.losses}
            | {"proven": self.proven, "opening": opening, "letters": letters}
            | provenance(self.puzzle)
        )

    def __repr__(self) -> str:
        rows = [
            {"initial": initial, "opening": s.opening, "words": s.words, "total": s.total}
            | {"mean": f"{s.total / self._weight_of(initial):.3f}"}
            if initial
            else {"opening": s.opening, "answers": s.words, "guesses": s.guesses}
            | {"mean guesses": f"{s.guesses / self.weight:.4f}", "losses": s.losses}
            for initial, s in self.solutions.items()
        ]
        unit, total = self.puzzle.rules.unit, self.puzzle.rules.in_unit(self.total, self.weight)
        odds = f" whose odds add up to {self.weight:,}" if self.puzzle.has_odds else ""
        return (
            f"{printable(describe(self.puzzle))}\n\n{Table(rows, 1 + ('initial' in rows[0]))}\n\n"
            f"total {total:,} {unit} over {self.words:,} words{odds}, mean "
            f"{total / self.weight:.4f}: {'proven optimal' if self.proven else 'not proven'}"
        )


def solve(
    dictionary: PuzzleSource = None,
    *,
    mask: str = DICTIONARY,
    letters: str | None = None,
    beam: int | None = None,
    cache: bool = True,
    tree: FilePath | None = None,
    force: bool = False,
    progress: Progress = False,
    **lists: Unpack[PuzzleOptions],
) -> Optimum:
    """Prove the best possible score, or with a `beam` search for it quickly.

    Args:
        dictionary, **lists: the puzzle, as for `load_puzzle`.
        mask: `"dictionary"` allows any word as a guess, and `"consistent"` only candidates.
        letters: the first letters to solve, such as `"abc"`. By default all are solved.
        beam: try only about this many guesses in each state. Real play reaches the total that is
            found, but nothing is proven.
        cache: whether to read and write proofs in the user's cache folder.
        tree: a JSON file to save the decision tree in.
        force, progress: as for `compare`.

    Example:
        >>> optimum = wordguess.solve(["bills", "bolls", "cobra"], cache=False)
        >>> optimum.total, optimum.proven
        (420, True)
    """
    puzzle = load_puzzle(dictionary, **lists)
    outputs = Outputs({JSON: tree}, force, puzzle)
    if letters == "":
        raise InputError("`letters=` names no letter")
    chosen = sorted(set(lower_case(letters or "", puzzle.dictionary.turkish))) or puzzle.initials
    roots, found = [State.start(initial, puzzle) for initial in chosen], {}
    work = sum(len(root.indices) ** 2 for root in roots)
    with track(len(roots) > 1 and progress, "all first letters") as advance:
        for root in roots:
            found[root.initial] = solve_opening(root, mask, beam, cache, progress)
            advance(len(root.indices) ** 2 / work)
    figures = ("words", "total", "guesses", "losses")
    sums = (sum(getattr(s, figure) for s in found.values()) for figure in figures)
    optimum = Optimum(puzzle, beam is None, found, *sums)
    if tree:
        guesses = {state: guess for s in found.values() for state, guess in s.tree.items()}
        outputs.write(tree, tree_text(puzzle, mask, guesses).encode(), optimum)
    return optimum
