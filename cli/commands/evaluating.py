"""`wordguess eval` and `dataset`."""

import json
from argparse import ArgumentParser
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from wordguess.agents import compare
from wordguess.agents.language import ChatModel, Endpoint, write_dataset
from wordguess.agents.support.keywords import taken_for
from wordguess.cli import shared
from wordguess.envs import InputError
from wordguess.envs.game.errors import printable
from wordguess.envs.game.naming import describe
from wordguess.envs.game.puzzle import TRAIN
from wordguess.envs.text.prompts import OBSERVATIONS


def json_object(text: str) -> dict[str, Any]:
    """Parse `--extra-body`. Argparse shows this function's name in its error message."""
    return dict(json.loads(text))


def eval_command(parser: ArgumentParser) -> shared.Run:
    add = parser.add_argument
    text = f"a --games-out file, transcripts, {shared.AGENT_HELP}"
    add("agents", nargs="*", metavar="AGENT", help=text)
    shared.add_puzzle(parser)
    shared.add_mask(parser)
    shared.add_games(parser)
    shared.add_targets(parser)
    add("--state", metavar="TEXT", help="begin every game there, such as 'c tares -ss--'")
    add("--checkpoints", action="store_true", help="play every checkpoint that a run has kept")
    shared.add_json(parser)
    add("--regret", action="store_true", help="show the points that the decisions gave away")
    add("--beam", type=int, metavar="N", help="estimate the slow prices, N guesses a state")
    add("--games-out", type=Path, metavar="FILE", help="write every game as JSON Lines")
    add("--plot", type=Path, metavar="FILE", help="draw wins and means: .png, .svg or .pdf")
    shared.add_report(parser)
    shared.add_force(parser)

    group: Any = parser.add_argument_group("a chat model (the key is read from OPENAI_API_KEY)")
    add = group.add_argument
    add("--model", action="append", dest="models", metavar="NAME", help="play it too; repeatable")
    add("--base-url", metavar="URL", help="an OpenAI-compatible API (default: $OPENAI_BASE_URL)")
    add("--temperature", type=float, metavar="T", help="(default: the server's)")
    add("--max-tokens", type=int, metavar="N", help="for one reply (default: the server's)")
    add("--extra-body", type=json_object, metavar="JSON", help="more fields for every request")
    shared.add_prompt(group)
    text = "the whole board each turn, or a chat with only what is new (default: board)"
    add("--observation", choices=OBSERVATIONS, help=text)
    add("--retries", type=int, metavar="N", help="free invalid replies a game (default: 0)")
    add("--concurrency", type=int, metavar="N", help="games at once (default: 8)")
    add("--timeout", type=float, metavar="S", help="seconds for a request (default: 600)")
    add("--request-retries", type=int, metavar="N", help="after a failure (default: 5)")
    text = "accept whichever model the server says that it is, as for a router or an adapter"
    add("--any-served-name", action="store_true", default=None, help=text)
    add("--resume", action="store_true", help="play only the games that an earlier run did not")
    return _eval


def _eval(agents: list[Any], models: Sequence[str] = (), **options: Any) -> None:
    endpoint, player = taken_for(Endpoint, options), taken_for(ChatModel, options)
    if models:
        agents = [*agents, *(ChatModel(Endpoint(name, **endpoint), **player) for name in models)]
    elif given := [*endpoint, *player]:
        raise InputError(f"--{given[0].replace('_', '-')} is for --model")
    shared.show(compare, agents=agents or ["policy"], progress=shared.progress, **options)


def dataset_command(parser: ArgumentParser) -> shared.Run:
    add = parser.add_argument
    shared.add_agent(parser)
    add("-o", "--out", type=Path, required=True, metavar="FILE", help="the rows, as JSON Lines")
    shared.add_puzzle(parser)
    shared.add_games(parser)
    shared.add_targets(parser, TRAIN)
    text = "play this share of the guesses at random; the rows keep the agent's (default: 0)"
    add("--explore", type=float, metavar="SHARE", help=text)
    add("--tools", action="store_true", help="write a row for each whole game, for ToolGame")
    shared.add_prompt(parser)
    shared.add_force(parser)
    return _dataset


def _dataset(out: Path, split: str = TRAIN, **options: Any) -> None:
    with shared.prints_aside():
        rows, games, puzzle = write_dataset(out, split=split, progress=shared.progress, **options)
    written = f"{rows:,} rows from {games:,} games, {split} split"
    print(printable(f"{out}: {written}, {describe(puzzle)}"))
