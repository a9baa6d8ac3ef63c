"""Downloading published word lists by name. The project ships only their URLs and hashes."""

import hashlib
import logging
import os
from pathlib import Path
from typing import NamedTuple

from platformdirs import user_cache_path

from wordguess.envs.game.errors import InputError

BUILT_IN = "built-in"
LIKELIER = 10


class File(NamedTuple):
    address: str
    sha256: str

    @property
    def path(self) -> Path:
        """Where the downloaded file is kept."""
        folder = Path(os.environ.get("WORDGUESS_DATA") or user_cache_path("wordguess") / "lists")
        return folder.expanduser() / self.address.rpartition("/")[2]


class Published(NamedTuple):
    rules: str
    answers: File
    allowed: File
    lists_hash: str
    """The `Puzzle.lists_hash` of these lists. It identifies them even in a user's own files."""
    likelier: File | None = None
    """Those of the answers that are `LIKELIER` times as likely as the others."""

    @property
    def files(self) -> list[File]:
        return [file for file in (self.answers, self.allowed, self.likelier) if file]


_HANDOUT = (
    "https://raw.githubusercontent.com/Z-char/File/20414c502de16b3cc477225a4256ca02f51d78a0/"
    "meaningless/Wordle-StrategyTree/"
)
_SELBY = (
    "https://raw.githubusercontent.com/alex1770/wordle/8fd3f1bdf884ff6757c24ad1227dc561fab7787d/"
)
_SCRAMBLE = File(
    f"{_HANDOUT}scramble.txt", "c956de0dda8669e9247ddcf7387c806ff36a4200e7e2a24c6bb826da9daec257"
)
_SELBY_HASHES = {
    "orig_hidden": "f40e47975cf360ff9febe7d49c8e285054d8fa3fb9644cea575922060951d6ee",
    "orig_all": "fb66d9b47e0dad70e7c6c886cf76a6f453af3aa75003dcfa129c8326938e7c66",
    "nyt20220830_hidden": "c495f6cbc36475358a89e30ac16bd5c0c05073c8c7647bb6c35dd01f7bae6e32",
    "nyt20220830_all": "ba86911aea83d038d53c0999fe6cbe310c8f59d2b79626c73bd0cd0773adc320",
    "nyt20230701_hidden": "3e443482b78dee0f6f8de4f74dbb67537db781524279b1d40ca3353c592b03ce",
}
_ANSWERS_2021, _ALLOWED_2021, _ANSWERS_2022, _ALLOWED_2022, _ANSWERS_2023 = (
    File(f"{_SELBY}wordlist_{name}", sha256) for name, sha256 in _SELBY_HASHES.items()
)
PUBLISHED = {
    "wc2022": Published("contest", _SCRAMBLE, _SCRAMBLE, "b44a12bbdec2"),
    "wordle-2021": Published("wordle", _ANSWERS_2021, _ALLOWED_2021, "54f30aae312e"),
    "wordle-2022": Published("wordle", _ANSWERS_2022, _ALLOWED_2022, "bc35a36bf31e"),
    "wordle-2023": Published("wordle", _ANSWERS_2023, _ALLOWED_2022, "8a9373541b91"),
    "wordle-daily": Published(
        "wordle", _ANSWERS_2023, _ALLOWED_2022, "e2eb574e8032", _ANSWERS_2021
    ),
}


def published_name(lists_hash: str) -> str | None:
    return next((name for name, game in PUBLISHED.items() if game.lists_hash == lists_hash), None)


def fetch(file: File) -> Path:
    """The path of a published file, which is downloaded first if it is missing."""
    path = file.path
    if not path.exists():
        _download(file, path)
    # The hash is checked here, as pooch would replace a user's own file of the same name.
    elif hashlib.sha256(path.read_bytes()).hexdigest() != file.sha256:
        raise InputError(
            f"{path} has another hash than {file.address}: "
            "move it away, or set WORDGUESS_DATA to another folder"
        )
    return path


def _download(file: File, path: Path) -> None:
    import pooch  # Slow to import, and needed only once for each file.
    import requests

    pooch.get_logger().setLevel(logging.WARNING)
    responses: list[requests.Response] = []
    hooks = {"response": lambda response, **_: responses.append(response)}
    downloader = pooch.HTTPDownloader(progressbar=True, hooks=hooks)
    try:
        pooch.retrieve(file.address, file.sha256, path.name, path.parent, downloader=downloader)
    except requests.RequestException:
        cause = "no connection"
        if responses and responses[-1].ok:
            cause = "the download broke off; try again"
        elif responses:
            cause = f"status {responses[-1].status_code}"
        raise InputError(
            f"cannot download {file.address} ({cause}): put that file in {path.parent}"
        ) from None
    except ValueError:
        raise InputError(
            f"{file.address} sent a file with another hash, which is not used: "
            f"put the right one in {path.parent}"
        ) from None
    # Pooch makes the file private. The folder may be shared, so copy its read permissions.
    path.chmod(path.parent.stat().st_mode & 0o644)
