"""`Rules`, its presets and the scoring of games."""

import re
from dataclasses import asdict, dataclass, fields, replace
from typing import Any, NamedTuple

from wordguess.envs.game.errors import InputError, quoted, whole_number
from wordguess.envs.game.marks import BLANK, GOLD, SILVER
from wordguess.envs.game.words import IN_WORDS

METALS = ("gold", "silver", "blank")
WORDLE_COLOURS = ("green", "yellow", "grey")
CONTEST_GAMES = 1000
MOST_GUESSES = 30
MOST_POINTS = 10_000
_ALWAYS_STORED = 7
"""Files hold this many of the first fields of `Rules`, even at their defaults."""


class Wording(NamedTuple):
    """How results are put into words. More points are better, but fewer guesses."""

    scored: str = "scored"
    gained: str = "added"
    ahead: str = "scores {} more points"
    behind: str = "fewer points"
    short_of: str = "points short of"


_IN_GUESSES = Wording(
    "took", "saved", "takes {} fewer guesses", "more guesses", "guesses more than"
)


@dataclass(frozen=True)
class Rules:
    """How a game is marked and scored. The defaults mark it as the contest does.

    The presets are `CONTEST`, `WORDLE` and `WORDLE_HARD`. `dataclasses.replace` makes a variant.

    Args:
        points: the points for a win at each guess. Its length is the number of guesses, and a
            loss scores 0.
        silver_uses_up: whether each letter of the target marks only one letter of the guess, as
            in Wordle.
        tells_initial: whether the player is told the target's first letter.
        any_letters: whether words may have letters beyond a-z.
        common_answers: whether the built-in dictionary's answers are only its common words.
        cap: the mean score that earns a run full marks, if there is one.
        colours: the names of the three marks in text and pictures: gold, silver and blank, or
            `("green", "yellow", "grey")`.
        hard: whether a guess has to keep the previous guess's golds in place and use its silvers.
            It needs `silver_uses_up`.

    Example:
        >>> rules = Rules(points=(10, 6, 3, 1), silver_uses_up=True)
        >>> rules.max_guesses, rules.name
        (4, 'custom')
    """

    points: tuple[int, ...]
    silver_uses_up: bool = False
    tells_initial: bool = True
    any_letters: bool = False
    common_answers: bool = False
    cap: int | None = None
    colours: tuple[str, str, str] = METALS
    hard: bool = False

    def __post_init__(self) -> None:
        for name in ("points", "colours"):
            if not isinstance(getattr(self, name), tuple | list):
                raise InputError(f"{name} must be a tuple, not {quoted(getattr(self, name))}")
            object.__setattr__(self, name, tuple(getattr(self, name)))
        if not 1 <= len(self.points) <= MOST_GUESSES:
            raise InputError(f"points must have 1 to {MOST_GUESSES} entries, one for each guess")
        for value in (*self.points, 1 if self.cap is None else self.cap):
            if type(value) is not int or not 1 <= value <= MOST_POINTS:
                raise InputError(
                    f"points must be whole numbers from 1 to {MOST_POINTS:,}, not {quoted(value)}"
                )
        for name in ("silver_uses_up", "tells_initial", "any_letters", "common_answers", "hard"):
            if not isinstance(getattr(self, name), bool):
                raise InputError(f"{name} must be True or False")
        if self.hard and not self.silver_uses_up:
            raise InputError("hard needs silver_uses_up, or a candidate could be illegal")
        if self.colours not in (METALS, WORDLE_COLOURS):
            raise InputError(f"colours must be {METALS} or {WORDLE_COLOURS}")

    @property
    def name(self) -> str:
        """A preset's name, one such as `"wordle-9-guesses"`, or `"custom"`."""
        family = self.family
        name = next((name for name, preset in PRESETS.items() if preset == family), "")
        return f"{name}-{self.max_guesses}-guesses" if name and family != self else name or "custom"

    @property
    def family(self) -> "Rules":
        """These rules with the usual number of guesses, for comparing all but `max_guesses`."""
        return self.with_max_guesses(WORDLE.max_guesses) if self.unit == "guesses" else self

    def with_max_guesses(self, max_guesses: int | None) -> "Rules":
        """These rules with another number of guesses. Each guess has to cost one point."""
        if max_guesses is None:
            return self
        if self.unit != "guesses":
            raise InputError(
                "`max_guesses=` is for rules in which each guess costs one point, such as "
                f'`rules="wordle"`; the {self.name} rules have a table of points'
            )
        max_guesses = whole_number("`max_guesses=`", max_guesses, 1, MOST_GUESSES)
        same = max_guesses == self.max_guesses
        return self if same else replace(self, points=tuple(range(max_guesses, 0, -1)))

    @property
    def max_guesses(self) -> int:
        return len(self.points)

    @property
    def unit(self) -> str:
        """The unit of scores: `"guesses"` if each guess costs one point, else `"points"`."""
        return "guesses" if self.points == tuple(range(self.max_guesses, 0, -1)) else "points"

    @property
    def wording(self) -> Wording:
        return _IN_GUESSES if self.unit == "guesses" else Wording()

    def in_unit(self, points: float, games: int = 1) -> float:
        """Convert a mean, or the total of some `games`, to `unit`. A loss is one guess too many."""
        return games * (self.max_guesses + 1) - points if self.unit == "guesses" else points

    def figure(self, value: float) -> str:
        return f"{value:.{self.digits}f}"

    def mean_figure(self, mean: float) -> str:
        """Mean points as a figure in `unit`: points, or guesses under Wordle's rules."""
        return self.figure(self.in_unit(mean))

    def show_mean(self, mean: float) -> str:
        return f"{self.mean_figure(mean)} {self.unit}"

    def show_game(self, points: int) -> str:
        """One game's result in `unit`, such as `"120 points"`, `"3 guesses"` or `"lost"`."""
        if self.unit == "points":
            return f"{points} points"
        count = self.in_unit(points)
        return f"{count} guess{'es' * (count > 1)}" if points else "lost"

    @property
    def digits(self) -> int:
        """How many decimals of a mean it takes to tell good guesses apart."""
        return 3 if self.typical_step >= 10 else 4

    @property
    def typical_points(self) -> int:
        """The points for a win at the middle guess, used as the scale of a game's score."""
        return self.points[(self.max_guesses - 1) // 2]

    @property
    def typical_step(self) -> int:
        """The points lost by winning just after the middle guess, used as a mistake's scale."""
        following = (*self.points, 0)[(self.max_guesses + 1) // 2]
        return max(abs(self.typical_points - following), 1)

    def text(self, length: int) -> str:
        """The rules in words, for a person or a language model."""
        gold, silver, blank = self.colours
        told = "You are told its first letter. " if self.tells_initial else ""
        allowed = "Any dictionary word may be guessed."
        if self.hard:
            allowed = (
                f"A guess is a dictionary word that keeps each {gold} letter of the previous guess "
                f"in its place, and has each letter at least as often as it was {gold} or {silver}."
            )
        repeats = (
            f"Each letter of the target marks only one letter of the guess: {gold}s first, then "
            "from the left."
            if self.silver_uses_up
            else "Unlike in Wordle, one letter of the target can turn several letters of the guess "
            f"{silver}."
        )
        sized = f"{'an' if length == 8 else 'a'} {IN_WORDS[length]}-letter"
        return f"""\
Find the target, {sized} word from the dictionary, in at most {self.max_guesses} guesses.
{told}{allowed}
After a wrong guess each of its letters is marked:
{GOLD} ({gold}): the target has this letter here.
{SILVER} ({silver}): the target has this letter at another position, one that is not {gold}.
{BLANK} ({blank}): neither.
{repeats}
Points for a win, by guess: {", ".join(map(str, self.points))}. No win scores 0."""

    def to_json(self) -> str | dict[str, Any]:
        """The form in which files store the rules: a preset's name, or the fields."""
        if self.name in PRESETS:
            return self.name
        # A newer field is left out at its default, so that stored fingerprints stay the same.
        newer = {f.name: f.default for f in fields(self)[_ALWAYS_STORED:]}
        return {name: value for name, value in asdict(self).items() if newer.get(name, ()) != value}


POINTS = (150, 120, 100, 90, 85)
"""The contest's points for a win at each guess."""
CONTEST = Rules(POINTS, cap=100)
WORDLE = Rules(
    (6, 5, 4, 3, 2, 1),
    silver_uses_up=True,
    tells_initial=False,
    any_letters=True,
    common_answers=True,
    colours=WORDLE_COLOURS,
)
WORDLE_HARD = replace(WORDLE, hard=True)
PRESETS = {"contest": CONTEST, "wordle": WORDLE, "wordle-hard": WORDLE_HARD}

RulesSource = Rules | str | dict[str, Any] | None


def load_rules(source: RulesSource = None, own: Rules = CONTEST) -> Rules:
    """Rules from their `name` or from `Rules.to_json`.

    `own` are the rules of the puzzle or agent at hand. They are returned for `None`, and a preset
    that is named gets their number of guesses.
    """
    match source:
        case None:
            return own
        case Rules():
            return source
        case str() if source in PRESETS:
            preset = PRESETS[source]
            flexible = preset.unit == own.unit == "guesses" and own.name != "custom"
            return preset.with_max_guesses(own.max_guesses) if flexible else preset
        case str() if found := re.fullmatch(r"(wordle|wordle-hard)-(\d\d?)-guesses", source):
            return PRESETS[found[1]].with_max_guesses(int(found[2]))
        case dict() if {"points"} <= source.keys() <= asdict(CONTEST).keys():
            return Rules(**source)
    raise InputError(f"the rules must be {', '.join(PRESETS)} or a Rules, not {quoted(source)}")


class Score(NamedTuple):
    """The outcome of some games. The solver, training and evaluation all total it here."""

    rules: Rules
    wins: list[int]
    """How many games were won at each guess."""
    losses: int

    @property
    def games(self) -> int:
        return sum(self.wins) + self.losses

    @property
    def total(self) -> int:
        return sum(n * points for n, points in zip(self.wins, self.rules.points, strict=True))

    @property
    def mean(self) -> float:
        return self.total / self.games

    @property
    def total_guesses(self) -> int:
        """The guesses in all the games. A loss counts as one more than the rules allow."""
        return sum(turn * count for turn, count in enumerate([*self.wins, self.losses], 1))
