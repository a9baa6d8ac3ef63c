"""The lists that a checkpoint was trained on. It holds their hashes, and its run their copies."""

import hashlib
from dataclasses import dataclass
from pathlib import Path

from wordguess.agents.run_files import ANSWERS, WORDS
from wordguess.envs.game.dictionary import Dictionary, built_in
from wordguess.envs.game.errors import InputError, shown_path
from wordguess.envs.game.lists import BUILT_IN, published_name
from wordguess.envs.game.puzzle import Puzzle, hash_of_lists, load_puzzle
from wordguess.envs.game.rules import Rules


@dataclass(frozen=True)
class Origin:
    path: Path
    """Of a checkpoint or another file of its run; absolute."""
    dictionary_hash: str
    answers_hash: str

    def puzzle(self, rules: Rules) -> Puzzle:
        words = self._list(WORDS, self.dictionary_hash)
        same = self.answers_hash == self.dictionary_hash
        return load_puzzle(words, rules, words if same else self._list(ANSWERS, self.answers_hash))

    def _list(self, name: str, expected: str) -> Dictionary:
        for known in map(built_in, ("words", "answers")):
            if known.hash == expected:
                return known
        copy = self.path.with_name(name)
        if copy.is_file():
            words = copy.read_text("utf-8-sig", "replace").split()
            # Of the text, as an earlier release may have kept two shapes of one word.
            if hashlib.sha256("\n".join([*words, ""]).encode()).hexdigest() == expected:
                return Dictionary(words, any_letters=True, path=copy)
        found = f"{name} beside it has other words" if copy.exists() else "no copy is beside it"
        known_as = published_name(hash_of_lists(self.dictionary_hash, self.answers_hash))
        raise InputError(
            f"{shown_path(self.path)} was trained on {known_as or 'lists of its own'}, and "
            f"{found}: name the lists to play, with --dictionary or "
            f"--lists {known_as or BUILT_IN}"
        )
