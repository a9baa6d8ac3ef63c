"""`wordguess train` and `curve`."""

import shlex
from argparse import ArgumentParser, BooleanOptionalAction
from dataclasses import fields
from functools import partial
from pathlib import Path
from typing import Any

from wordguess.agents import compare
from wordguess.agents.players.baselines import rival_of
from wordguess.agents.policy.run_files import BEST, files_of_run
from wordguess.agents.training import plot_curves, train
from wordguess.agents.training.run import new_folder
from wordguess.agents.training.settings import Settings
from wordguess.cli import shared
from wordguess.cli.messages import flag, parting_note
from wordguess.envs import InputError
from wordguess.envs.game.errors import printable


def train_command(parser: ArgumentParser) -> shared.Run:
    add = parser.add_argument
    add("--out", type=Path, metavar="DIR", help="the run's folder (default: a new one in runs/)")
    add("--resume", action="store_true", help="go on with the run in --out, or add --rounds to it")
    add("--init", metavar="CHECKPOINT", help="fine-tune this, a run's folder or `policy`")
    shared.add_puzzle(parser)
    shared.add_targets(parser)
    for setting in fields(Settings):
        how: dict[str, Any] = {"type": float if setting.type is float else int, "metavar": "N"}
        text, default = setting.metadata["help"], setting.default
        if setting.type in (bool, bool | None):
            how = {"action": BooleanOptionalAction}
        elif setting.metadata.get("choices"):
            how = {"choices": setting.metadata["choices"]}
        elif isinstance(default, tuple):
            how["nargs"], default = "+", " ".join(map(str, default))
        text += "" if default is None else f" (default: {default})"
        add(flag(setting.name), help=text, **how)
    return _train


def _train(out: Path | None = None, **options: Any) -> None:
    if options["resume"] and out is None:
        raise InputError("--resume needs --out, the folder of the run to go on with")
    out = out or new_folder()
    with parting_note(partial(_how_to_go_on, out, options)):
        policy = train(out, progress=shared.progress, **options)
        rival = rival_of(policy.shortlister, policy.rules)
        print(f"The whole game, beside {rival}, the heuristic that it has to beat:\n")
        print(compare({BEST: policy, rival: rival}, all_targets=True))
        print("\nA sample of the game, which is partly luck:\n")
        print(compare({BEST: policy}))
    command = shlex.join(["wordguess", "eval", str(out / BEST)])
    print(f"\nTo repeat this sample: {printable(command)}")


def _how_to_go_on(out: Path, options: dict[str, Any]) -> str:
    """The command that continues a run. Until the run has saved its settings, it repeats them."""
    words = ["wordguess", "train", "--resume", "--out", str(out)]
    is_saved = bool(files_of_run(out))
    for name, value in options.items():
        # A saved run may have failed to store that it got more rounds.
        if not is_saved or (name == "rounds" and options["resume"]):
            words += _as_flags(name, value)
    return f"to go on: {shlex.join(words)}"


def _as_flags(name: str, value: object) -> list[str]:
    if name == "resume" or (name == "skip_invalid" and not value):
        return []
    if isinstance(value, bool):
        return [flag(name if value else f"no_{name}")]
    return [flag(name), *map(str, value if isinstance(value, list) else [value])]


def curve_command(parser: ArgumentParser) -> shared.Run:
    add = parser.add_argument
    add("runs", nargs="+", type=Path, metavar="RUN", help="folders of runs on the same lists")
    add("-o", "--out", type=Path, required=True, metavar="FILE", help=".png, .svg or .pdf")
    add("--beside", nargs="+", metavar="AGENT", help="draw these agents too, such as `optimal`")
    shared.add_force(parser)
    return _curve


def _curve(out: Path, **options: Any) -> None:
    plot_curves(out=out, **options)
    print(printable(str(out)))
