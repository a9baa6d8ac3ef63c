"""1,000 games of each kind of agent, and what else is made of an agent's games."""

import json
import tempfile
from functools import partial
from pathlib import Path

import gymnasium

from rows import Row, Timing, floors, puzzle_of, targets_in, timed
from wordguess.agents import FeaturesAgent, FunctionAgent, evaluate, export_tree
from wordguess.agents.language import evaluate_model, write_dataset
from wordguess.envs import load_dictionary, load_puzzle


def replaying(result, name="WordGuess-v0", action=None):
    """The time that the same games take in the single environment."""
    env = gymnasium.make(f"wordguess:{name}", puzzle=result.puzzle)
    action = action or result.dictionary.index.get

    def run():
        for game in result.played:
            env.reset(options={"target": game.target})
            for guess in game.guesses:
                env.step(action(guess))

    return timed(run, 2)


def played(play):
    results = []
    return timed(lambda: results.append(play())), results[0]


def thinking(result):
    keys = [state.key for state, _ in floors.decisions(result) if not state.settled]
    return floors.counting(keys) + replaying(result)


def measuring(words, seed, agent, **options):
    puzzle = puzzle_of(words, options.pop("rules", None))
    answers = {puzzle.dictionary.words[i] for i in puzzle.answers}
    options["targets"] = [word for word in targets_in(words) if word in answers]
    seconds, result = played(lambda: evaluate(agent, puzzle, seed=seed, **options))
    return Timing(seconds, thinking(result))


def plain(words, seed, agent):
    puzzle = load_puzzle(words)
    seconds, result = played(lambda: evaluate(agent, puzzle, seed=seed))
    return Timing(seconds, replaying(result))


class FirstCandidate:
    def guess(self, state):
        return state.dictionary.words[state.indices[0]]


def stored(words, seed, name):
    """A tree or saved games, with the time to read them."""
    puzzle, agent = load_puzzle(words), FunctionAgent(first_flagged, batched=True)
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, name)
        if name == "tree.json":
            export_tree(agent, puzzle, out=path)
            texts = [path.read_text()]
        else:
            evaluate(agent, puzzle, seed=seed, games_out=path)
            texts = path.read_text().splitlines()
        seconds, result = played(lambda: evaluate(path, puzzle, seed=seed))
    return Timing(seconds, replaying(result) + timed(lambda: list(map(json.loads, texts))))


def model(words, seed):
    puzzle, reply = load_puzzle(words), f"[{load_dictionary(words).words[seed]}]"
    seconds, result = played(lambda: evaluate_model(lambda messages: reply, puzzle, seed=seed))
    return Timing(seconds, replaying(result, "WordGuessText-v0", "[{}]".format))


def dataset(words, seed, tools):
    puzzle, games = load_puzzle(words), {"seed": seed, "targets": targets_in(words), "split": None}
    with tempfile.TemporaryDirectory() as folder:
        out = Path(folder, "rows.jsonl")
        seconds = timed(lambda: write_dataset(out, puzzle=puzzle, **games, tools=tools))
        rows = list(map(json.loads, out.read_text().splitlines()))
    floor = 0 if tools else thinking(evaluate("policy", puzzle, **games))
    return Timing(seconds, floor + timed(lambda: list(map(json.dumps, rows))))


def reading(words, seed):
    return Timing(
        timed(lambda: load_dictionary(words), 3),
        timed(lambda: {w: i for i, w in enumerate(sorted(set(words.read_text().split())))}, 3),
    )


def first_flagged(observations, masks):
    return masks.argmax(axis=-1)


_MEASURING = {
    **{f"`{name}`": {"agent": name} for name in ("entropy", "parts", "lookahead", "deep")},
    "`playout`": {"agent": "playout"},
    "`policy`": {"agent": "policy"},
    "`policy`, consistent": {"agent": "policy", "mask": "consistent"},
    "`policy`, Wordle": {"agent": "policy", "rules": "wordle"},
    "`policy`, hard mode": {"agent": "policy", "rules": "wordle-hard"},
    "`FeaturesAgent`": {"agent": FeaturesAgent(first_flagged)},
    "`FeaturesAgent`, batched": {"agent": FeaturesAgent(first_flagged, batched=True)},
}
_PLAIN = {
    "`random`": "random",
    "a class of your own": FirstCandidate(),
    "`FunctionAgent`": FunctionAgent(first_flagged),
    "`FunctionAgent`, batched": FunctionAgent(first_flagged, batched=True),
}
ROWS = {
    f"evaluate {name}": Row(partial(measuring, **how), "counting")
    for name, how in _MEASURING.items()
}
ROWS |= {f"evaluate {name}": Row(partial(plain, agent=a), "replay") for name, a in _PLAIN.items()}
ROWS |= {
    "evaluate a tree": Row(partial(stored, name="tree.json"), "replay"),
    "evaluate saved games": Row(partial(stored, name="games.jsonl"), "replay"),
    "`evaluate_model`": Row(model, "replay"),
    "`write_dataset`": Row(partial(dataset, tools=False), "counting"),
    "`write_dataset`, tools": Row(partial(dataset, tools=True), "JSON"),
    "`load_dictionary`": Row(reading, "an index"),
}
