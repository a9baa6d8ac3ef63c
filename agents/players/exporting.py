"""Exporting a deterministic agent's decision tree, as JSON or as paths."""

from typing import Unpack

from wordguess.agents.decision_trees import Tree, tree_text, walk
from wordguess.agents.outputs import JSON, PATHS, FilePath, Outputs
from wordguess.agents.players.loading import AgentSource, prepare
from wordguess.agents.protocol import Player
from wordguess.agents.support.display import Progress, track
from wordguess.envs.game.errors import InputError, log
from wordguess.envs.game.loading import PuzzleOptions, PuzzleSource
from wordguess.envs.game.naming import describe
from wordguess.envs.game.puzzle import DICTIONARY, Puzzle
from wordguess.envs.starts import openings


def tree_of(player: Player, puzzle: Puzzle, progress: Progress = False) -> Tree:
    tree: Tree = []
    with track(progress, player.name) as advance:
        for root in openings(puzzle):
            tree += walk(player.ask_all_legal, [root])
            advance(1 / len(puzzle.initials))
    states, guesses = zip(*reversed(tree), strict=True)
    if player.ask_all_legal(states) != list(guesses):
        raise InputError(
            f"{player.name} is not deterministic, so it has no decision tree to export"
        )
    return tree


def export_tree(
    agent: AgentSource = "policy",
    dictionary: PuzzleSource = None,
    *,
    mask: str | None = None,
    out: FilePath | None = None,
    force: bool = False,
    progress: Progress = False,
    **lists: Unpack[PuzzleOptions],
) -> str:
    """A deterministic agent's decision tree as JSON text: `wordguess export --format json`.

    Args:
        agent: an agent or its name; see `load`.
        out: a file to save the text in. `load` reads it back as an agent.
        dictionary, mask, force, progress, **lists: as for `compare`.

    Example:
        >>> import json
        >>> json.loads(export_tree("entropy", ["bills", "bolls", "cobra"]))["tree"]
        {'b': 'bills', 'b bills g-ggg': 'bolls', 'c': 'cobra'}
    """
    player, puzzle = prepare(agent, dictionary, mask, 0, progress, **lists)
    outputs = Outputs({JSON: out}, force, puzzle, player)
    tree = tree_of(player, puzzle, progress)
    probed = not all(state.is_candidate(guess) for state, guess in tree)
    mask = DICTIONARY if probed else player.mask or DICTIONARY
    text = tree_text(puzzle, mask, {state.describe(): str(guess) for state, guess in tree})
    outputs.write(out, text.encode(), text)
    log.info(f"Exported for {describe(puzzle)}")
    return text


def export_paths(
    agent: AgentSource = "policy",
    dictionary: PuzzleSource = None,
    *,
    mask: str | None = None,
    out: FilePath | None = None,
    force: bool = False,
    progress: Progress = False,
    **lists: Unpack[PuzzleOptions],
) -> str:
    """A deterministic agent's games in the leaderboards' form: `wordguess export --format paths`.

    Each answer has a line with the guesses, joined by commas. The answer comes last, and follows
    the last guess if the game is lost.

    Args:
        out: a file to save the text in. `compare` reads it back as a log.
        agent, dictionary, mask, force, progress, **lists: as for `export_tree`.

    Example:
        >>> export_paths("entropy", ["bills", "bolls", "cobra"]).split()
        ['bills', 'bills,bolls', 'cobra']
    """
    player, puzzle = prepare(agent, dictionary, mask, 0, progress, **lists)
    outputs = Outputs({PATHS: out}, force, puzzle, player)
    paths = dict[str, list[str]]()
    for state, guess in tree_of(player, puzzle, progress):
        played = [*state.guesses, str(guess)]
        if state.guesses_left == 1:
            paths |= {lost: [*played, lost] for lost in state.candidates}
        if state.is_candidate(guess):
            paths[guess] = played
    text = "".join(",".join(paths[answer]) + "\n" for answer in puzzle.answer_list.words)
    outputs.write(out, text.encode(), text)
    log.info(f"Exported for {describe(puzzle)}")
    return text
