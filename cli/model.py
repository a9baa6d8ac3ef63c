"""The chat model of `wordguess eval --model`: its flags, and its run with the file of games."""

import hashlib
import json
import math
import os
from argparse import ArgumentParser, Namespace
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from filelock import FileLock, Timeout
from platformdirs import user_state_path

from wordguess.agents import Evaluation
from wordguess.agents.files import write_atomically
from wordguess.agents.language.endpoint import Endpoint
from wordguess.agents.language.game_log import Conditions, GameLog
from wordguess.agents.language.playing import play_missing, reply_figures
from wordguess.cli.outputs import Outputs
from wordguess.cli.progress import progress
from wordguess.envs import InputError, Puzzle
from wordguess.envs.masks import DICTIONARY
from wordguess.envs.prompts import BOARD, OBSERVATIONS, Form

_RANGES = {
    "temperature": (0, math.inf),
    "max_tokens": (1, math.inf),
    "concurrency": (1, 1000),
    "timeout": (0.001, 86_400),
    "request_retries": (0, math.inf),
}


def add_prompt(add: Callable[..., object]) -> None:
    add("--system", metavar="TEXT", help="a system prompt")
    add("--brief", action="store_true", help="leave the rules out, for a model trained on the game")


def add_model(parser: ArgumentParser) -> None:
    add = parser.add_argument_group(
        "a chat model (the key is read from OPENAI_API_KEY)"
    ).add_argument
    usual = "(default: %(default)s)"
    add("--model", metavar="NAME", help="play this model too")
    add("--base-url", metavar="URL", help="an OpenAI-compatible API (default: $OPENAI_BASE_URL)")
    add("--temperature", type=float, metavar="T", help="(default: the server's)")
    add("--max-tokens", type=int, metavar="N", help="for one reply (default: the server's)")
    add_prompt(add)
    text = f"the whole board each turn, or a chat with only what is new {usual}"
    add("--observation", choices=OBSERVATIONS, default=BOARD, help=text)
    add("--retries", type=int, default=0, metavar="N", help=f"free invalid replies a game {usual}")
    add("--concurrency", type=int, default=8, metavar="N", help=f"games at once {usual}")
    add("--timeout", type=float, default=600, metavar="S", help=f"seconds for a request {usual}")
    add("--request-retries", type=int, default=5, metavar="N", help=f"after a failure {usual}")
    add("--resume", action="store_true", help="play only the games that an earlier run did not")


def check_model(args: Namespace) -> None:
    if args.model is None:
        defaults = ArgumentParser()
        add_model(defaults)
        for name, value in vars(defaults.parse_args([])).items():
            if getattr(args, name) != value:
                raise InputError(f"{_flag(name)} is for --model")
    for name, (low, high) in _RANGES.items():
        value = getattr(args, name)
        if value is not None and not (low <= value <= high and value != math.inf):
            span = f"at least {low}" if high == math.inf else f"from {low} to {high:,}"
            raise InputError(f"{_flag(name)} must be {span}, not {value}")


class ModelRun:
    """Make one with `model_run`."""

    def __init__(self, args: Namespace, chat: Endpoint, log: GameLog, drawn: Sequence[str]) -> None:
        self._args, self._chat, self._log, self._drawn = args, chat, log, drawn

    def play(self) -> Evaluation:
        args, log = self._args, self._log
        with progress(args.model) as advance:
            play_missing(self._chat, log, self._drawn, args.concurrency, advance)
        played = tuple(log.games[number].game for number in sorted(log.games))
        return Evaluation(args.model, DICTIONARY, log.conditions.puzzle, args.seed, played)

    def figures(self) -> dict[str, Any]:
        return reply_figures(self._log.games.values())

    def save_after(self, lines: bytes) -> None:
        """Put the file in order: the other agents' `lines`, then the model's games."""
        write_atomically(self._log.path, lines + self._log.lines())


@contextmanager
def model_run(args: Namespace, puzzle: Puzzle, drawn: Sequence[str]) -> Iterator[ModelRun]:
    """Checks all that it can before a request is paid for.

    Without `--games-out` the games are kept in the user's state folder, until the block ends well.
    """
    form = Form(args.observation, args.retries, args.brief)
    chat = _endpoint(args)
    conditions = Conditions(
        args.model, puzzle, form, args.system, args.temperature, args.max_tokens
    )
    # This refuses an input as the output. Whether the file may exist is decided below.
    Outputs(Namespace(**vars(args) | {"force": True}), "games_out", "plot")
    path = args.games_out or _own_file([conditions.to_json(), drawn], ".jsonl")
    with _locked(path):
        log = GameLog(path, conditions)
        if args.resume and path.exists():
            log.load(drawn)
        elif args.resume:
            where = f"at {path}" if args.games_out else "of a run with these settings"
            raise InputError(f"there are no games {where} to resume from")
        elif path.exists() and not args.force:
            found = f"{path} exists" if args.games_out else f"{path} has this run's earlier games"
            raise InputError(f"{found}; add --resume to go on from it, or --force to replace it")
        try:
            yield ModelRun(args, chat, log, drawn)
        except BaseException as error:
            if log.games:
                kept = f"{len(log.games):,} of {len(drawn):,} games are kept in {path}"
                error.add_note(f"{kept}: add --resume to go on")
            raise
        if not args.games_out:
            path.unlink()


def _endpoint(args: Namespace) -> Endpoint:
    base_url = args.base_url or os.environ.get("OPENAI_BASE_URL")
    if not args.model:
        raise InputError("--model needs a name")
    if not base_url:
        raise InputError("--model needs --base-url or OPENAI_BASE_URL: there is no default server")
    return Endpoint(
        args.model,
        base_url,
        temperature=args.temperature,
        max_tokens=args.max_tokens,
        timeout=args.timeout,
        request_retries=args.request_retries,
    )


@contextmanager
def _locked(path: Path) -> Iterator[None]:
    lock = FileLock(_own_file(str(path.resolve()), ".lock"), blocking=False)
    try:
        lock.acquire()
    except Timeout:
        raise InputError(f"another run is writing to {path}") from None
    try:
        yield
    finally:
        lock.release()


def _own_file(identity: object, suffix: str) -> Path:
    name = hashlib.sha256(json.dumps(identity).encode()).hexdigest()[:16]
    return user_state_path("wordguess", ensure_exists=True) / f"{name}{suffix}"


def _flag(name: str) -> str:
    return f"--{name.replace('_', '-')}"
