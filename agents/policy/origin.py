"""The lists that a checkpoint was trained on. It holds their hashes, and its run their copies."""

import hashlib
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from wordguess.agents.run_files import ANSWERS, SEEN, START, TARGETS, WORDS
from wordguess.envs.game.dictionary import Dictionary, built_in
from wordguess.envs.game.errors import InputError, shown_path
from wordguess.envs.game.lists import BUILT_IN, published_name
from wordguess.envs.game.puzzle import SPLITS, Puzzle, hash_of_lists, load_puzzle, split_of
from wordguess.envs.game.rules import Rules


@dataclass(frozen=True)
class Origin:
    path: Path
    """Of a checkpoint or another file of its run; absolute."""
    dictionary_hash: str
    answers_hash: str
    seen_hash: str | None = None
    """Of all the words that were answers in training, an `init`'s too. Empty if they are not
    known, and `None` in the files of release 0.2 and before."""

    def puzzle(self, rules: Rules) -> Puzzle:
        words, answers = (
            self.find(self.dictionary_hash, WORDS),
            self.find(self.answers_hash, ANSWERS, WORDS),
        )
        if words and answers:
            return load_puzzle(words, rules, answers)
        name = ANSWERS if words else WORDS
        copied = self.path.with_name(name).exists()
        found = f"{name} beside it has other words" if copied else "no copy is beside it"
        known_as = published_name(hash_of_lists(self.dictionary_hash, self.answers_hash))
        raise InputError(
            f"{shown_path(self.path)} was trained on {known_as or 'lists of its own'}, and "
            f"{found}: name the lists to play, with --dictionary or --lists {known_as or BUILT_IN}"
        )

    def seen(self, puzzle: Puzzle) -> Dictionary | None:
        """The words that were answers in training, if they are known. They may be of `puzzle`."""
        if self.seen_hash is None and self.path.with_name(START).exists():
            return None
        wanted = self.answers_hash if self.seen_hash is None else self.seen_hash
        found = self.find(wanted, SEEN, TARGETS, ANSWERS, WORDS)
        return found or next((words for words in _shares(puzzle) if words.hash == wanted), None)

    def find(self, wanted: str, *names: str) -> Dictionary | None:
        """The list with this hash: a built-in one, or one of the named copies."""
        for known in map(built_in, ("words", "answers")):
            if known.hash == wanted:
                return known
        for copy in filter(Path.is_file, map(self.path.with_name, names)):
            words = copy.read_text("utf-8-sig", "replace").split()
            # Of the text, as an earlier release may have kept two shapes of one word.
            if hashlib.sha256("\n".join([*words, ""]).encode()).hexdigest() == wanted:
                return Dictionary(words, any_letters=True, path=copy)
        return None


def _shares(puzzle: Puzzle) -> Iterator[Dictionary]:
    yield puzzle.answer_list
    for split in SPLITS:
        if words := [word for word in puzzle.answer_list.words if split_of(word) == split]:
            yield Dictionary(words, any_letters=True)
