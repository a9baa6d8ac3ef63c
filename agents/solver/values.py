"""What states and guesses are worth under the best play."""

from collections.abc import Iterable

import numpy as np

from wordguess.agents.solver.moves import Valued
from wordguess.agents.solver.prices import pricer
from wordguess.agents.support.display import Progress
from wordguess.envs.game.errors import require_whole
from wordguess.envs.game.puzzle import DICTIONARY
from wordguess.envs.kernels.jit import Array
from wordguess.envs.state import State


def legal_indices(state: State, guesses: Iterable[str]) -> Array:
    """The guesses' positions in the dictionary. Raises `InputError` for an illegal guess."""
    guesses = guesses.split() if isinstance(guesses, str) else guesses
    words = [state.dictionary.find(guess) for guess in guesses]
    for word in words:
        state.require_hints_kept(state.dictionary.words[word])
    return np.array(words, np.int32)


def best_play(state: State, mask: str = DICTIONARY, beam: int | None = None) -> Valued:
    """The most points that the candidates can total from here, and a guess that gets them.

    Each candidate counts as often as its number in `puzzle.odds` says, which is once by default.

    Args:
        state, mask, beam: as for `optimal_value`.

    Example:
        >>> words = ["audio", "balls", "bells", "bills", "bolls", "bulls"]
        >>> state = wordguess.State.start("b", words)
        >>> best_play(state)
        Valued(total=600, guess='audio')
    """
    return pricer(mask, beam).ranking(state, 1)[0][0]


def optimal_value(
    state: State, guess: str | None = None, mask: str = DICTIONARY, beam: int | None = None
) -> float:
    """The expected points of the best play from `state`, after `guess` if one is given.

    Args:
        state: an unfinished game. Each of its candidates is the target with its chance in `odds`.
        guess: any legal word, even one that `mask` does not allow.
        mask: the words that the best play may use: `"dictionary"` for any, or `"consistent"` for
            candidates only.
        beam: estimate a value that takes too much work, with this width, as rewards and reviews do.
            Real play reaches an estimate. By default the value is exact.

    Example:
        >>> words = ["audio", "balls", "bells", "bills", "bolls", "bulls"]
        >>> state = wordguess.State.start("b", words)
        >>> optimal_value(state), optimal_value(state, "balls")
        (120.0, 110.0)
    """
    if guess is None:
        return best_play(state, mask, beam).total / state.weight
    (total,) = pricer(mask, beam).totals(state, legal_indices(state, [guess]))
    return int(total) / state.weight


def action_values(
    state: State,
    mask: str = DICTIONARY,
    beam: int | None = None,
    progress: Progress = False,
    guesses: Iterable[str] | None = None,
) -> Array:
    """The `optimal_value` after each dictionary word: float64 (words,), NaN for an illegal one.

    In a large state this takes far longer than `best_guesses`.

    Args:
        state, mask, beam: as for `optimal_value`.
        progress: as for `compare`.
        guesses: value only these words, and leave NaN for all others.

    Example:
        >>> action_values(wordguess.State.start("b", ["bills", "bolls", "cobra"]))
        array([135., 135., 120.])
    """
    words = state.legal if guesses is None else legal_indices(state, guesses)
    values = np.full(len(state.dictionary), np.nan)
    values[words] = pricer(mask, beam).totals(state, words, progress) / state.weight
    return values


def best_guesses(
    state: State,
    n: int,
    mask: str = DICTIONARY,
    beam: int | None = None,
    progress: Progress = False,
) -> list[tuple[str, float]]:
    """The best `n` of the guesses that the mask allows, as (word, expected points), best first.

    Args:
        n: how many guesses to find.
        state, mask, beam: as for `optimal_value`.
        progress: as for `compare`.

    Example:
        >>> best_guesses(wordguess.State.start("b", ["bills", "bolls", "cobra"]), 3)
        [('bills', 135.0), ('bolls', 135.0), ('cobra', 120.0)]
    """
    require_whole("the number of guesses", n, 1)
    top, _ = pricer(mask, beam).ranking(state, n, progress)
    return [(word, total / state.weight) for total, word in top]
