"""The files in a run's folder, and telling from them which runs differ only in their seed."""

import itertools
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from wordguess.envs.game.dictionary import built_in_path, hash_of_words
from wordguess.envs.game.identity import Identity
from wordguess.envs.game.puzzle import SPLITS, Puzzle, split_of
from wordguess.envs.game.rules import Rules

BEST, LAST, START = "best.safetensors", "last.safetensors", "init.safetensors"
CONFIG, STATE, CURVE = "config.json", "state.safetensors", "curve.png"
WORDS, ANSWERS = "dictionary.txt", "answers.txt"
ODDS, PAST = "odds.json", "past.txt"
TARGETS, SEEN = "targets.txt", "seen.txt"
STEP, EVENTS = "step-*.safetensors", "events.out.tfevents.*.wordguess"
_PUZZLE_FILES = WORDS, ANSWERS, ODDS, PAST
PATTERNS = (BEST, LAST, START, CONFIG, STATE, CURVE, *_PUZZLE_FILES, TARGETS, SEEN, STEP, EVENTS)


def files_of_run(folder: Path) -> tuple[Path, ...]:
    """The run's own files in a folder, or none if it holds no run."""
    patterns = PATTERNS if (folder / CONFIG).exists() else ()
    return tuple(path for pattern in patterns for path in folder.glob(pattern))


def stored_lists(folder: Path, rules: Rules, stored: Mapping[str, Any]) -> tuple[Identity, str]:
    """The puzzle's identity and the `seen_hash` in a checkpoint's metadata or a run's config.

    `seen_hash` is the hash of all the words that were answers in training, or empty if they are
    unknown. Release 0.2 stored none. They are then the run's answers, unless it was fine-tuned.
    """
    words = stored.get("dictionary_hash", "")
    answers = stored.get("answers_hash") or words
    hashes = words, answers, stored.get("odds_hash", "")
    identity = Identity.of_hashes(rules, hashes, [folder / name for name in _PUZZLE_FILES])
    return identity, stored.get("seen_hash", "" if (folder / START).exists() else answers)


def find_list(wanted_hash: str, folder: Path, puzzle: Puzzle | None = None) -> tuple[str, ...]:
    """The words with this hash, if a built-in list, a run's copy or a puzzle's split has them."""
    paths = [built_in_path(wanted_hash), *(folder / n for n in (SEEN, TARGETS, ANSWERS, WORDS))]
    copies = [path for path in paths if path and path.is_file()]
    answers = puzzle.answer_list.words if puzzle else ()
    lists: Iterator[Sequence[str]] = itertools.chain(
        (copy.read_text("utf-8-sig", "replace").split() for copy in copies),
        [answers],
        ([word for word in answers if split_of(word) == split] for split in SPLITS),
    )
    return tuple(next((words for words in lists if hash_of_words(words) == wanted_hash), ()))


def checkpoints_of_run(folder: Path) -> list[Path]:
    """The checkpoints that a run kept of its updates, in the order of their steps."""
    return sorted(folder.glob(STEP), key=lambda path: (len(path.name), path.name))


class Recipe(NamedTuple):
    """How a checkpoint was trained."""

    seed: str
    settings: dict[str, Any]
    """The run's other settings, as far as they change its weights."""
    source: tuple[str, ...]
    """The rest of its origin: its lists, rules and starting weights, and which checkpoint it is."""


def seed_groups(recipes: Mapping[str, Recipe]) -> dict[str, list[str]]:
    """Group the names of checkpoints whose recipes differ only in the seed, and label each group.

    A label names the settings that tell its group from the others, or else its first member. A
    checkpoint that has no such partner, or repeats a seed, is alone under its own name.
    """
    by_seed = defaultdict[object, dict[str, str]](dict)
    for name, (seed, settings, source) in recipes.items():
        key = repr(sorted(settings.items())), source
        by_seed[name if seed in by_seed[key] else key][seed] = name
    groups = {}
    for names in ([*group.values()] for group in by_seed.values()):
        label = ", ".join(
            f"{key}={value}"
            for key, value in recipes[names[0]].settings.items()
            if any(other.settings.get(key, value) != value for other in recipes.values())
        )
        if not label or label in groups:
            label = f"like {names[0]}"
        groups[label if names[1:] else names[0]] = names
    return groups
