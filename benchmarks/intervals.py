"""How often the 95% intervals hold the true figure, and how often a wrong player is called better.

Each player plays every target once, with its moves priced. Those games are the truth, and samples
of them are scored as `eval` scores its games. Beside the built-in agents there are *outsiders* that
overfit, forfeit, guess any word or come from a log. All of them play whole games, the test split
and a start state. A row has the worst share of any player or pair, and a *width* is that of the
interval of `expected` over the mean's.
"""

import argparse
import itertools
from collections import defaultdict
from dataclasses import replace

import numpy as np
from measured import SMALL, SMALL_LIST

from wordguess import State, compare, evaluate, load, load_puzzle
from wordguess.agents.evaluation.standings import is_ahead
from wordguess.agents.players.loading import NAMES
from wordguess.agents.support.display import Table
from wordguess.envs.game.puzzle import MASKS, split_of
from wordguess.envs.starts import openings

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("--rules", default="contest")
parser.add_argument("--lengths", nargs="+", type=int, default=[3, 5])
parser.add_argument("--masks", nargs="+", default=MASKS)
parser.add_argument("--games", nargs="+", type=int, default=[2, 5, 20, 100, 1000])
parser.add_argument("--samples", type=int, default=1000)
small = {"lengths": [5], "masks": ["consistent"], "games": [20], "samples": 2}
parser.set_defaults(**small if SMALL else {})
args = parser.parse_args()
generator = np.random.default_rng(0)


class Overfitting:
    """Plays as `entropy` would if the test words could never be the target."""

    deterministic = True

    def __init__(self, mask):
        self.mask, self.entropy = mask, load("entropy", mask)

    def guess(self, state):
        known = state.indices[[split_of(word) == "train" for word in state.candidates]]
        if len(known):
            return self.entropy.guess(replace(state, packed=known.tobytes()))
        if self.mask == "consistent":
            return state.candidates[0]
        return state.guesses[-1] if state.guesses else state.candidates[0]


class AnyWord:
    """Guesses any word that the mask allows, as an untrained network does."""

    deterministic = False

    def __init__(self, mask):
        self.mask = mask

    def guess(self, state):
        allowed = state.indices if self.mask == "consistent" or state.settled else state.legal
        return state.dictionary.words[generator.choice(allowed)]


class Forfeiting:
    deterministic = True

    def __init__(self, mask):
        self.mask = mask

    def guess(self, state):
        return ""


class Player:
    """A player whose game is that of `usual`, or with some `chance` that of `rare`."""

    def __init__(self, name, usual, rare=None, chance=0, can_forfeit=True):
        self.name, self.results, self.chance = name, (usual, rare or usual), chance
        one, other = (result.prices for result in self.results)
        prices = replace(one, moves=one.moves | other.moves, luck=one.luck | other.luck)
        self.base = replace(usual, agent=name, prices=prices, can_forfeit=can_forfeit)
        self.mean = self.truth(lambda result: result.mean)
        self.expected = self.truth(lambda result: result.mean - result.luck.mean())
        # One pass of a random player has luck of its own, but all other luck has to cancel.
        assert not usual.deterministic or abs(self.expected - self.mean) < 1e-6
        self.regret = self.truth(lambda result: np.mean(result.regrets))

    def truth(self, figure):
        return (1 - self.chance) * figure(self.results[0]) + self.chance * figure(self.results[1])

    def sample(self, numbers, match, rare=None):
        """The result as if only the games with these numbers had been drawn."""
        rare = generator.random(len(numbers)) < self.chance if rare is None else rare
        games = self.results[0].played, self.results[1].played
        played = tuple(games[side][n] for side, n in zip(rare.tolist(), numbers, strict=True))
        return replace(self.base, match=match, played=played)


def logged(puzzle, options):
    """The log of `parts` after a first guess that the dictionary lacks."""
    agent, probe = load("parts", options["mask"]), "aeiostrn"[: puzzle.length]
    wider = puzzle.widened([probe])
    start = options.get("state") and State.parse(options["state"], wider)

    class Prober:
        def guess(self, state):
            is_first = state.turn == (start.turn if start else 0) and state.allows(probe)
            return probe if is_first else agent.guess(state)

    chosen = {"split": options.get("split"), "state": start}
    games = evaluate(Prober(), wider, all_targets=True, **chosen).played
    return [{"target": game.target, "guesses": game.guesses} for game in games]


def line_up(puzzle, options):
    """The built-in agents, and the outsiders. All their games are in the same order of targets."""
    mask, priced = options["mask"], options | {"regret": True, "beam": 20, "all_targets": True}
    others = {"overfits": Overfitting(mask), "any word": AnyWord(mask), "none": Forfeiting(mask)}
    found = {r.agent: r for r in compare({name: name for name in NAMES} | others, puzzle, **priced)}
    log = evaluate(logged(puzzle, options), puzzle, **priced)
    built_in = [Player(name, found[name], can_forfeit=False) for name in NAMES]
    outsiders = [
        Player("overfits", found["overfits"]),
        Player("any word", found["any word"]),
        Player("never forfeits", found["optimal"]),
        Player("forfeits 0.3%", found["policy"], found["none"], 0.003),
        Player("forfeits 1%", found["policy"], found["none"], 0.01),
        Player("forfeits 5%", found["entropy"], found["none"], 0.05),
        Player("forfeits 90%", found["entropy"], found["none"], 0.9),
        Player("logged", log, found["none"], 0.01),
    ]
    return built_in, outsiders


def drawn(player, games):
    """The numbers of a sample of games, and their match."""
    whole = player.base.match
    numbers = generator.integers(len(whole.targets), size=games).tolist()
    return numbers, replace(whole, targets=[whole.targets[n] for n in numbers], all_targets=False)


def measure(players, pairs, games):
    """For each figure and its players: whether its interval held, or a verdict was wrong."""
    found = defaultdict(list)

    def note(kind, names, truth, interval):
        found[kind, names].append(interval[0] - 1e-9 <= truth <= interval[1] + 1e-9)

    for _ in range(args.samples):
        numbers, match = drawn(players[0], games)
        results = {player: player.sample(numbers, match) for player in players}
        for player, result in results.items():
            if player.name == "logged":
                result = results[player] = beside_a_log(result)
            note("mean", player.name, player.mean, result.ci95)
            note("expected", player.name, true_score(player, result), result.expected_ci95)
            note("regret", player.name, player.regret, result.regret_ci95)
            found["width", player.name].append(np.ptp(result.expected_ci95))
            found["plain width", player.name].append(np.ptp(result.ci95))
        for a, b in pairs:
            one, other, names = results[a], results[b], f"{a.name} and {b.name}"
            if "logged" in names:
                one, other = beside_a_log(one), beside_a_log(other)
            difference = one.difference(other)[1]
            lead = one.lead(other)[1] if one.without_luck else difference
            note("difference", names, a.mean - b.mean, difference)
            truth = true_score(a, one) - true_score(b, other)
            note("behind", names, truth, lead)
            found["wrong verdict", names].append(is_wrong(truth, lead))
            found["wrong verdict", f"{names}, unpriced"].append(
                is_wrong(a.mean - b.mean, difference)
            )
    return {key: np.mean(values) for key, values in found.items()}


def is_wrong(gap, interval):
    """Whether the interval calls the worse of two players clearly better."""
    return (gap < -1e-9 and interval[0] > 1e-9) or (gap > 1e-9 and interval[1] < -1e-9)


def true_score(player, result):
    return player.expected if result.without_luck else player.mean


def beside_a_log(result):
    return replace(result, match=replace(result.match, fair=False))


def verdicts_between_equals(one, other, games):
    """For each target, one of two players gets the game of `one`, by the toss of a coin."""
    mixed, found = Player("", one.base, other.base, can_forfeit=False), []
    for _ in range(args.samples):
        (numbers, match), toss = drawn(one, games), generator.random(games) < 0.5
        a, b = (mixed.sample(numbers, match, side) for side in (toss, ~toss))
        found.append(is_ahead(a, b) or is_ahead(b, a))
    return np.mean(found)


def row_of(shares):
    """The worst share of each kind, and the players that have the least coverage of all."""
    kinds = "mean", "expected", "regret", "difference", "behind"
    row = {kind: f"{min(shares[k] for k in shares if k[0] == kind):.1%}" for kind in kinds}
    row["wrong verdict"] = f"{max(shares[k] for k in shares if k[0] == 'wrong verdict'):.1%}"
    return row | {"least for": min((k for k in shares if k[0] in kinds), key=shares.get)[1]}


for length, mask in itertools.product(args.lengths, args.masks):
    puzzle = load_puzzle(SMALL_LIST if SMALL else None, args.rules, length=length)
    opening = max(openings(puzzle), key=lambda state: len(state.indices))
    start = max(opening.parts(opening.candidates[0]), key=lambda state: len(state.indices))
    scopes = {"whole": {}, "split": {"split": "test"}, "state": {"state": start.describe()}}
    rows = defaultdict(list)
    for scope, options in scopes.items():
        built_in, outsiders = line_up(puzzle, options | {"mask": mask})
        named = {player.name: player for player in built_in + outsiders}
        rivals = [named["entropy"], named["optimal"]]
        pairs = [*itertools.product(rivals, outsiders), *itertools.pairwise(outsiders)]
        for games in args.games:
            case = {"targets": scope, "games": games}
            shares = measure(built_in, [*itertools.combinations(built_in, 2)], games)
            twins = [("entropy", "parts"), ("deep", "optimal"), ("random", "playout")]
            equal = max(verdicts_between_equals(named[a], named[b], games) for a, b in twins)
            row = case | row_of(shares) | {"between equals": f"{equal:.1%}"}
            for name in ("entropy", "policy"):
                row[f"{name}'s width"] = (
                    f"{shares['width', name] / shares['plain width', name]:.2f}"
                )
            rows["The built-in agents"].append(row)
            rows["The outsiders"].append(case | row_of(measure(rivals + outsiders, pairs, games)))
    for players, found in rows.items():
        print(f"{players}, {length} letters, mask {mask}:\n\n{Table(found)}\n", flush=True)
