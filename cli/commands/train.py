"""`wordguess train`."""

import shlex
from argparse import ArgumentParser, BooleanOptionalAction
from dataclasses import fields
from pathlib import Path
from typing import Any

from wordguess.agents import compare
from wordguess.agents.players.baselines import best_baseline
from wordguess.agents.policy.run_files import BEST
from wordguess.agents.training.run import new_folder
from wordguess.agents.training.settings import Settings
from wordguess.agents.training.trainer import train
from wordguess.cli import shared
from wordguess.cli.exits import parting_note, printable
from wordguess.cli.flags import flag
from wordguess.envs import InputError


def add_arguments(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("--out", type=Path, metavar="DIR", help="the run's folder (default: a new one in runs/)")
    add(
        "--resume", action="store_true", help="go on with the run in --out; more --rounds extend it"
    )
    add("--init", metavar="CHECKPOINT", help="fine-tune this, a run's folder or `policy`")
    shared.add_puzzle(parser)
    shared.add_targets(parser)
    for setting in fields(Settings):
        how: dict[str, Any] = {"type": float if setting.type is float else int, "metavar": "N"}
        text, default = setting.metadata["help"], setting.default
        if setting.type is bool:
            how = {"action": BooleanOptionalAction}
        elif "choices" in setting.metadata:
            how = {"choices": setting.metadata["choices"]}
        elif isinstance(default, tuple):
            how["nargs"], default = "+", " ".join(map(str, default))
        add(
            flag(setting.name),
            help=text if default is None else f"{text} (default: {default})",
            **how,
        )


def run(out: Path | None = None, **options: Any) -> None:
    if options["resume"] and out is None:
        raise InputError("--resume needs --out, the folder of the run to go on with")
    out = out or new_folder()
    with parting_note(
        f"to go on: {shlex.join(['wordguess', 'train', '--resume', '--out', str(out)])}"
    ):
        policy = train(out, progress=shared.progress, **options)
        rival = best_baseline(policy.rules, policy.mask)
        print(f"The whole game, beside {rival}, the best heuristic:\n")
        print(compare({BEST: policy, rival: rival}, all_targets=True))
        print("\nA sample of the game, which is partly luck:\n")
        print(compare({BEST: policy}))
    command = shlex.join(["wordguess", "eval", str(out / BEST)])
    print(f"\nTo repeat this sample: {printable(command)}")
