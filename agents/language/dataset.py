"""An agent's decisions as rows to train on, and the way back from a row to its state."""

from collections.abc import Iterable, Iterator, Mapping
from typing import Any, NamedTuple, Unpack

import numpy as np

from wordguess.agents.evaluation.playing import play_game, play_games
from wordguess.agents.evaluation.records import TRAINING, Draw
from wordguess.agents.games import as_lines
from wordguess.agents.language.model import messages
from wordguess.agents.outputs import JSON_LINES, FilePath, Outputs
from wordguess.agents.players.loading import AgentSource, prepare
from wordguess.agents.support.display import Progress, track
from wordguess.envs.game.dictionary import WordSource
from wordguess.envs.game.errors import InputError, require_between, require_whole
from wordguess.envs.game.identity import Identity
from wordguess.envs.game.loading import PuzzleOptions, PuzzleSource
from wordguess.envs.game.puzzle import TRAIN, Puzzle
from wordguess.envs.starts import openings, playable_state
from wordguess.envs.state import State

STATE_COLUMNS = ("state", "rules", "dictionary", "answers", "fingerprint")
_MAX_GAMES = 100_000


class Written(NamedTuple):
    """What `write_dataset` wrote."""

    rows: int
    games: int
    puzzle: Puzzle


def write_dataset(
    out: FilePath,
    agent: AgentSource = "policy",
    dictionary: PuzzleSource = None,
    *,
    games: int | None = None,
    seed: int = 0,
    all_targets: bool = False,
    targets: WordSource = None,
    split: str | None = TRAIN,
    mask: str | None = None,
    explore: float = 0.0,
    system: str | None = None,
    brief: bool = False,
    show_candidates: int = 0,
    tools: bool = False,
    force: bool = False,
    progress: Progress = False,
    **lists: Unpack[PuzzleOptions],
) -> Written:
    """Write an agent's decisions as JSON Lines to train on, as `wordguess dataset` does.

    Returns the counts of rows and games, and their puzzle.

    Args:
        out: the file to write.
        agent: the expert whose guesses are the completions; see `load`.
        split: the split that the targets come from, `"train"` by default. `None` means both.
        explore: as for `dataset_rows`.
        system, brief, show_candidates: as for `messages`.
        tools: write the rows of `game_rows` instead, one for each game. No agent plays then.
        dictionary, games, seed, all_targets, targets, mask, force, progress, **lists: as for
            `compare`. A seed draws other targets here than there.

    Example:
        >>> words = ["bills", "bolls", "cobra"]
        >>> written = write_dataset("rows.jsonl", "entropy", words, all_targets=True, split=None)
        >>> written.rows, written.games
        (4, 3)
    """
    require_whole("the number of games", games, 1, _MAX_GAMES)
    if tools and (explore or mask):
        raise InputError("`explore=` and `mask=` are for an agent's decisions, not `tools=True`")
    if tools and agent == "policy":  # No agent plays, so none has to be shipped for these rules.
        agent = "random"
    expert, puzzle = prepare(agent, dictionary, mask, seed, progress, **lists)
    chosen = puzzle.read_targets(targets, lists.get("skip_invalid", False))
    match = Draw(games, seed, all_targets, chosen, split).match(puzzle, TRAINING)
    drawn, outputs = match.targets, Outputs({JSON_LINES: out}, force, puzzle, chosen, expert)
    if expert.threaded and not tools:  # Fills the agent's cache on all cores.
        play_games(expert, match, progress)

    def tracked() -> Iterator[str]:
        for target in drawn:
            yield target
            advance(1 / len(drawn))

    prompt: dict[str, Any] = {"system": system, "brief": brief, "show_candidates": show_candidates}
    with track(progress, "writing rows") as advance:
        lines = as_lines(
            game_rows(puzzle, tracked(), **prompt)
            if tools
            else dataset_rows(expert, puzzle, tracked(), explore=explore, seed=seed, **prompt)
        )
    outputs.write(out, lines)
    return Written(lines.count(b"\n"), len(drawn), puzzle)


def game_rows(puzzle: Puzzle, targets: Iterable[str], **prompt: Any) -> Iterator[dict[str, Any]]:
    """Yield a row for each game of `ToolGame`. The target is a column, and never in the prompt.

    Args:
        puzzle: the rules and word lists.
        targets: the target of each game.
        **prompt: `system`, `brief` and `show_candidates`, as for `messages`.

    Example:
        >>> row = next(game_rows(wordguess.load_puzzle(["bills", "cobra"]), ["cobra"]))
        >>> row["target"], row["state"]
        ('cobra', 'c')
    """
    source = _source(puzzle)
    source |= {"show_candidates": shown} if (shown := prompt.get("show_candidates")) else {}
    chats = {state.initial: messages(state, tools=True, **prompt) for state in openings(puzzle)}
    for target in targets:
        target = puzzle.dictionary.words[puzzle.find_target(target)]
        initial = puzzle.initial_of(target)  # An opening state's text is just this letter.
        chat = [message.copy() for message in chats[initial]]
        yield {"prompt": chat, "target": target, "state": initial, **source}


def dataset_rows(
    agent: AgentSource,
    puzzle: Puzzle,
    targets: Iterable[str],
    *,
    explore: float = 0.0,
    seed: int = 0,
    **prompt: Any,
) -> Iterator[dict[str, Any]]:
    """Yield a row for each decision of `agent`, in one game against each target.

    A row has a chat `prompt`, a `completion` with the agent's guess, and the `STATE_COLUMNS`.

    Args:
        agent: an agent or its name; see `load`.
        puzzle: the rules and word lists.
        targets: the target of each game.
        explore: the share of the guesses that are played at random, to reach more states. The
            completion is still the agent's guess.
        seed: seeds those guesses and the `random` agent.
        **prompt: `system`, `brief` and `show_candidates`, as for `messages`.

    Example:
        >>> rows = dataset_rows("entropy", wordguess.load_puzzle(["bills", "bolls"]), ["bolls"])
        >>> [(row["state"], row["completion"][0]["content"]) for row in rows]
        [('b', '[bills]'), ('b bills g-ggg', '[bolls]')]
    """
    require_between("the share of random guesses", explore, 0, 1)
    expert, puzzle = prepare(agent, puzzle, seed=seed)
    source = _source(puzzle)
    # The seed's own stream draws the targets, and its first child stream is the random agent's.
    generator = np.random.default_rng(seed).spawn(2)[1]
    rows: list[dict[str, Any]] = []

    def guess(state: State) -> str:
        word = expert.ask_legal(state)
        completion = [{"role": "assistant", "content": f"[{word}]"}]
        row = {"prompt": messages(state, **prompt), "completion": completion}
        rows.append({**row, "state": state.describe(), **source})
        if generator.random() >= explore:
            return word
        # A weak player makes both mistakes: a poor candidate, and a word that ignores the marks.
        words = state.indices if generator.random() < 0.5 else state.legal
        return state.dictionary.words[int(words[generator.integers(len(words))])]

    for target in targets:
        puzzle.find_target(target)
        play_game(guess, puzzle, target)
        yield from rows
        rows.clear()


def state_of(row: Mapping[str, Any], puzzle: Puzzle | None = None) -> State:
    """The `State` that a dataset's row asks about.

    Args:
        row: a mapping with the `STATE_COLUMNS`. With `puzzle`, its `state` alone will do.
        puzzle: the row's puzzle. It is needed if the row has custom rules, or its word lists have
            moved or were never in a file.

    Example:
        >>> puzzle = wordguess.load_puzzle(["bills", "bolls", "cobra"])
        >>> state_of(next(game_rows(puzzle, ["bolls"])), puzzle).candidates
        ('bills', 'bolls')
    """
    missing = [name for name in STATE_COLUMNS if name not in row]
    if puzzle and missing == list(STATE_COLUMNS[1:]):
        return playable_state(row["state"], puzzle)
    if missing:
        raise InputError(
            f"the rows lack the columns {', '.join(missing)} of `wordguess dataset`; "
            "with puzzle=, give state and none of the others"
        )
    advice = "pass the rows' Puzzle as puzzle="
    if puzzle is None and row["rules"] == "custom":
        raise InputError(f"the rows were made under custom rules: {advice}")
    identity = Identity.from_json({**row, "rules": puzzle.rules if puzzle else row["rules"]})
    try:
        fitting = identity.matching(puzzle or identity.load())
    except InputError as error:
        raise InputError(f"{error}: {advice}") from None
    if fitting is None:
        raise InputError(f"the rows were made under other rules or word lists: {advice}")
    return State.parse(row["state"], fitting)


def _source(puzzle: Puzzle) -> dict[str, Any]:
    """The columns that identify a row's puzzle."""
    for path in filter(None, puzzle.files):
        if not path.is_file():
            raise InputError(f"{path} must be a plain file, as the reward function reads it again")
    # The rules are stored by name even if they are custom, as a column has to have one type.
    return Identity.of(puzzle).to_json() | {"rules": puzzle.rules.name}
