"""An agent's decisions as rows to train on, and the way back from a row to its state."""

import functools
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from typing import Any, Unpack

import numpy as np

from wordguess.agents.evaluation.game_log import as_lines
from wordguess.agents.evaluation.playing import Match, play_game
from wordguess.agents.language.conversation import messages
from wordguess.agents.loading import AgentSource, PuzzleOptions, label, prepare
from wordguess.agents.outputs import FilePath, Outputs
from wordguess.agents.progress import Progress, track
from wordguess.agents.protocol import Agent, ask_legal
from wordguess.agents.state import State
from wordguess.envs.game.dictionary import Dictionary, WordSource
from wordguess.envs.game.errors import InputError, require_between
from wordguess.envs.game.lists import BUILT_IN, PUBLISHED, name_of, published
from wordguess.envs.game.puzzle import TRAIN, Puzzle, PuzzleSource, load_puzzle
from wordguess.envs.game.rules import CONTEST_GAMES, PRESETS

STATE_COLUMNS = ("state", "rules", "dictionary", "answers", "fingerprint")
_MAX_GAMES = 100_000


def write_dataset(
    out: FilePath,
    agent: AgentSource = "policy",
    dictionary: PuzzleSource = None,
    *,
    games: int = CONTEST_GAMES,
    seed: int = 0,
    all_targets: bool = False,
    targets: WordSource = None,
    split: str | None = TRAIN,
    mask: str | None = None,
    explore: float = 0.0,
    system: str | None = None,
    brief: bool = False,
    force: bool = False,
    progress: Progress = False,
    **lists: Unpack[PuzzleOptions],
) -> tuple[int, int, Puzzle]:
    """`wordguess dataset`. Returns the counts of rows and games, and their puzzle."""
    require_between("the number of games", games, 1, _MAX_GAMES)
    (expert,), puzzle = prepare([agent], dictionary, mask, seed, progress, **lists)
    chosen = puzzle.read_targets(targets, lists.get("skip_invalid", False))
    drawn = Match.drawn(puzzle, games, seed, all_targets, chosen, split).targets
    outputs = Outputs([out], force, puzzle, chosen, expert)

    def counted() -> Iterator[str]:
        for target in drawn:
            yield target
            advance(1 / len(drawn))

    with track(progress, label(agent)) as advance:
        lines = as_lines(
            dataset_rows(
                expert, puzzle, counted(), explore=explore, seed=seed, system=system, brief=brief
            )
        )
    outputs.write({out: lines})
    return lines.count(b"\n"), len(drawn), puzzle


def dataset_rows(
    agent: AgentSource,
    puzzle: Puzzle,
    targets: Iterable[str],
    *,
    explore: float = 0.0,
    seed: int = 0,
    system: str | None = None,
    brief: bool = False,
) -> Iterator[dict[str, Any]]:
    """A row for each decision of `agent` in a game against each target.

    A share `explore` of the guesses played are random; the completion is always the agent's.
    """
    require_between("the share of random guesses", explore, 0, 1)
    (expert,), puzzle = prepare([agent], puzzle, seed=seed)
    dictionary, answers = _sources(puzzle)
    # The seed itself draws the targets, and its first child is the random agent's.
    generator = np.random.default_rng(seed).spawn(2)[1]
    for target in targets:
        recorder = _Recorder(expert, explore, generator)
        puzzle.find_target(target)
        play_game(recorder, puzzle, target)
        for state, guess in recorder.decisions:
            yield {
                "prompt": messages(state, system, brief),
                "completion": [{"role": "assistant", "content": f"[{guess}]"}],
                "state": state.describe(),
                "rules": puzzle.rules.name,
                "dictionary": dictionary,
                "answers": answers,
                "fingerprint": puzzle.fingerprint,
            }


def state_of(row: Mapping[str, Any], puzzle: Puzzle | None = None) -> State:
    """The state that a row asks about. Give `puzzle` if the row cannot lead to its own."""
    if missing := [name for name in STATE_COLUMNS if name not in row]:
        raise InputError(f"the rows lack the columns {', '.join(missing)} of `wordguess dataset`")
    puzzle = puzzle or _puzzle_of(row["rules"], row["dictionary"], row["answers"])
    if puzzle.fingerprint != row["fingerprint"] and puzzle.dictionary.joins_finals:
        puzzle = _with_finals_apart(puzzle)
    if puzzle.fingerprint != row["fingerprint"]:
        raise InputError(
            "the rows were made under other rules or word lists: pass their Puzzle as puzzle="
        )
    return State.parse(row["state"], puzzle)


def _sources(puzzle: Puzzle) -> list[str]:
    """Where `state_of` will find the dictionary and the answers."""
    if name := name_of(puzzle):
        return ["" if name == BUILT_IN else name, ""]
    for path in filter(None, puzzle.files):
        if not path.is_file():
            raise InputError(f"{path} must be a plain file, as the reward function reads it again")
    return [str(path.resolve()) if path else "" for path in puzzle.files]


@functools.lru_cache(16)
def _puzzle_of(rules: str, *files: str) -> Puzzle:
    if rules not in PRESETS:
        raise InputError("the rows were made under custom rules: pass their Puzzle as puzzle=")
    if files[0] in PUBLISHED:
        return published(files[0], rules)
    for file in files:
        if file and not Path(file).is_file():
            raise InputError(f"the rows' word list {file} is gone: pass their Puzzle as puzzle=")
    # Skipping changes nothing in a list that was read without it.
    return load_puzzle(files[0] or None, rules, files[1] or None, skip_invalid=True)


@functools.lru_cache(4)
def _with_finals_apart(puzzle: Puzzle) -> Puzzle:
    """The game that the prompts of release 0.2 show."""
    words = Dictionary(puzzle.dictionary.words, any_letters=True, finals_apart=True)
    return Puzzle(puzzle.rules, words, puzzle.answer_list)


class _Recorder:
    def __init__(self, expert: Agent, explore: float, generator: np.random.Generator) -> None:
        self.decisions: list[tuple[State, str]] = []
        self._expert, self._explore, self._generator = expert, explore, generator

    def guess(self, state: State) -> str:
        guess = ask_legal(self._expert, state)
        self.decisions.append((state, guess))
        if self._generator.random() >= self._explore:
            return guess
        # A weak player makes both mistakes: a poor candidate, and a word that ignores the marks.
        words = state.candidates if self._generator.random() < 0.5 else state.dictionary.words
        return words[self._generator.integers(len(words))]
