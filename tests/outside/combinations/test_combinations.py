"""Small random games, each sent through every public call, command and example.

All of them have to agree with each other and with the slow reference. `GAMES=300` draws more.
"""

import functools
import io
import json
import os
import random
import re
import runpy
import sys
from pathlib import Path

import gymnasium
import in_process
import numpy as np
import pytest
import reference

import wordguess
from wordguess import Rules, State, compare, evaluate
from wordguess.agents import (
    Assistant,
    FeaturesAgent,
    FunctionAgent,
    as_function,
    export_tree,
    language,
    solver,
    state_from_observation,
)
from wordguess.agents.evaluation.regret import price_moves
from wordguess.agents.evaluation.reviews import reviewed_games
from wordguess.agents.players.loading import NAMES
from wordguess.agents.training import history, plot_curves
from wordguess.agents.wrappers import QuickReward, RegretReward
from wordguess.envs import CONTEST, WORDLE, WORDLE_HARD, mark
from wordguess.envs.game.puzzle import split_of
from wordguess.envs.wrappers import MaskInObservation

ALPHABETS = ["abcde", "abñé", "\u0131i\u011fak", "абвг", "".join(map(chr, range(0x4E00, 0x4E78)))]
CUSTOM = Rules((40, 9, 9, 2), silver_uses_up=True, any_letters=True, hard=True)


class Drawn:
    """A game that a seed draws, and the reference's answers about it."""

    def __init__(self, seed, rules=None, uneven=False):
        self.seed, self.uneven, draw = seed, uneven, random.Random(seed)
        # The length and the rules take turns, so that a few seeds reach their extremes.
        self.length = [3, 8, 5, 4, 6, 7][seed % 6]
        self.rules = rules = (
            rules or [WORDLE, WORDLE_HARD, CONTEST, CUSTOM][(seed + seed // 12) % 4]
        )
        if rules.unit == "guesses":
            self.rules = rules = rules.with_max_guesses(draw.choice([1, 2, 3, 6, 9]))
        letters = ALPHABETS[-seed % 5 if rules.any_letters else 0]
        words = {"".join(draw.choices(letters[-5:], k=self.length)) for _ in range(14)}
        words |= {(letters * 8)[i : i + self.length] for i in range(0, len(letters), 8)}
        self.words = sorted(words)
        self.answers = sorted(draw.sample(self.words, draw.randint(3, min(len(words), 12))))
        self.mask = draw.choice(reference.MASKS)
        self.target = draw.choice(self.answers)
        self.split = draw.choice([None, split_of(self.target)])
        opening = draw.choice([word for word in self.words if word != self.target])
        self.given = [opening] if rules.max_guesses > 1 and draw.random() < 0.5 else []
        self.state = self.text(self.target, self.given) if self.given else None
        self.pool = [
            word
            for word in (self.left(self.target, self.given) if self.given else self.answers)
            if self.split in (None, split_of(word))
        ]

        Path("words.txt").write_text("\n".join(self.words), "utf-8")
        Path("answers.txt").write_text("\n".join(self.answers), "utf-8")
        self.odds, files = dict.fromkeys(self.answers, 1), {}
        if uneven:
            numbers = {word: draw.choice([1, 2, 3, 17]) for word in self.answers}
            past = draw.sample(self.answers, 2)
            self.odds = {word: n * (1 if word in past else 20) for word, n in numbers.items()}
            Path("odds.csv").write_text("".join(f"{w},{n}\n" for w, n in numbers.items()), "utf-8")
            Path("past.txt").write_text("\n".join(past), "utf-8")
            files = {"odds": "odds.csv", "past": "past.txt"}
        self.puzzle = wordguess.load_puzzle("words.txt", rules, "answers.txt", **files)
        self.options = {"puzzle": self.puzzle, "mask": self.mask}
        self.chosen = {"all_targets": True, "split": self.split, "state": self.state}
        self.best = functools.cache(self.best)

    def marks(self, guess, target):
        return reference.marks(guess, target, self.rules.silver_uses_up)

    def text(self, target, guesses):
        rows = [f"{guess} {self.marks(guess, target)}" for guess in guesses]
        return " ".join([target[0]] * self.rules.tells_initial + rows)

    def left(self, target, guesses):
        return tuple(w for w in self.answers if self.text(w, guesses) == self.text(target, guesses))

    def legal(self, left, last):
        hard = self.rules.hard and last
        return [
            w for w in self.words if not hard or reference.keeps(w, last, self.marks(last, left[0]))
        ]

    def best(self, left, turn, last):
        if turn == self.rules.max_guesses:
            return 0
        allowed = self.legal(left, last) if self.mask == "dictionary" else left
        return max(self.after(left, turn, guess) for guess in allowed)

    def after(self, left, turn, guess):
        last = guess * self.rules.hard
        return sum(
            self.rules.points[turn] * self.odds[guess]
            if part == [guess]
            else self.best(tuple(part), turn + 1, last)
            for part in reference.split(guess, left, self.rules.silver_uses_up).values()
        )

    def weight(self, words):
        return sum(self.odds[word] for word in words)

    def optimum(self):
        return sum(self.best(left, 0, "") for left in {self.left(w, []) for w in self.answers})

    def regrets(self, game):
        for turn, guess in list(enumerate(game.guesses))[game.given :]:
            left, last = self.left(game.target, game.guesses[:turn]), ("", *game.guesses)[turn]
            yield (self.best(left, turn, last) - self.after(left, turn, guess)) / self.weight(left)

    def flags(self):
        rules = ["--rules", self.rules.family.name]
        rules += ["--max-guesses", self.rules.max_guesses] * (self.rules.unit == "guesses")
        rules += ["--odds", "odds.csv", "--past", "past.txt"] * self.uneven
        return [
            *rules,
            "--dictionary",
            "words.txt",
            "--answers",
            "answers.txt",
            "--mask",
            self.mask,
        ]


@pytest.fixture(params=[False, True], ids=["even", "uneven"])
def uneven(request):
    return request.param


@pytest.fixture(params=range(int(os.environ.get("GAMES", 4))))
def game(request, uneven, own_folders):
    return Drawn(request.param, uneven=uneven)


class Last:
    def guess(self, state):
        return state.candidates[-1]


def last_allowed(observation, mask):
    return np.flatnonzero(mask)[-1]


def test_evaluation(game):
    agents = [*(name for name in NAMES if name != "policy" or game.rules != CUSTOM), Last()]
    outputs = {"games_out": "games.jsonl", "plot": "plot.svg", "report": "report.html"}
    results = compare(agents, regret=True, **game.options, **game.chosen, **outputs)
    for result in results:
        assert sorted(played.target for played in result.played) == game.pool
        for played, regret in zip(result.played, result.regrets, strict=True):
            assert played.marks == tuple(game.marks(g, played.target) for g in played.guesses)
            won = played.guesses[-1] == played.target
            assert played.points == game.rules.points[len(played.guesses) - 1] * won
            assert regret == pytest.approx(sum(game.regrets(played)))
        assert not result.forfeits and result.mask == game.mask
        total = sum(played.points * game.odds[played.target] for played in result.played)
        assert (result.total, result.mean) == (total, total / game.weight(game.pool))
        assert result.agent != "optimal" or (result.place == 1 and not any(result.regrets))
        assert not (game.split or result.exact) or result.expected == result.mean

    figures = ("played", "expected", "place", "exact", "regret")
    for saved, result in zip(compare(["games.jsonl"], regret=True), results, strict=True):
        assert [getattr(saved, key) for key in figures] == [getattr(result, key) for key in figures]
    log = [{"answer": g.target, "guesses": g.guesses} for g in results[-1].played]
    Path("log.json").write_text(json.dumps(log))
    assert evaluate("log.json", state=game.state, **game.options).played == results[-1].played

    export_tree("deep", out="tree.json", **game.options)
    tree, deep = compare(["tree.json", "deep"], all_targets=True, split=game.split)
    assert tree.played == deep.played and str(results) and json.dumps(results.summary())


def test_environments(game):
    options, start = game.options | {"split": game.split}, {"state": game.state}
    for name, adapter in [("WordGuess", FunctionAgent), ("WordGuessFeatures", FeaturesAgent)]:
        env = RegretReward(gymnasium.make(f"{name}-v0", **options), beam=None)
        envs = gymnasium.make_vec(f"{name}-v0", len(game.pool), **options)
        result = evaluate(adapter(last_allowed, env=envs), **game.chosen)
        for played in result.played:
            seen, info = env.reset(options=start | {"target": played.target})
            over, paid, points = False, 0, 0
            while not over:
                seen, reward, over, _, info = env.step(last_allowed(seen, info["action_mask"]))
                paid, points = paid + reward, points + info["points"]
            assert (points, paid) == pytest.approx((played.points, -sum(game.regrets(played))))
            if adapter is FunctionAgent:
                assert state_from_observation(seen, game.puzzle).guesses == played.guesses

        envs = MaskInObservation(RegretReward(envs), flat=True)
        seen, _ = envs.reset(options=start | {"target": game.pool})
        playing, total, odds = np.ones(len(game.pool), bool), 0, [*map(game.odds.get, game.pool)]
        while playing.any():
            seen, _, over, _, info = envs.step([last_allowed(0, m) for m in seen["action_mask"]])
            total, playing = total + (info["points"] * odds)[playing].sum(), playing & ~over
        assert total == result.total


@pytest.mark.parametrize("mode", ["NextStep", "SameStep"])
def test_quick_rewards_of_a_teacher(game, mode):
    targets = list(game.left(game.target, game.given))
    envs = gymnasium.make_vec("WordGuess-v0", len(targets), autoreset_mode=mode, **game.options)
    envs, short_of_points, odds = QuickReward(envs), [], [*map(game.odds.get, targets)]
    for name in ("entropy", "deep", "optimal"):
        teacher = as_function(name, env=envs)
        boards, _ = envs.reset(options={"state": game.state, "target": targets})
        playing, paid = np.ones(len(targets), bool), 0
        while playing.any():
            boards, rewards, over, _, _ = envs.step(teacher(boards))
            paid, playing = paid + (rewards * odds)[playing].sum(), playing & ~over
        chosen = {"all_targets": True, "targets": targets, "state": game.state}
        short_of_points.append(evaluate(name, **chosen, **game.options).total - paid)
    assert short_of_points == pytest.approx([short_of_points[0]] * 3)


def test_the_solver(game):
    optimum = wordguess.solve(tree="tree.json", **game.options)
    assert optimum.total == evaluate("tree.json", all_targets=True).total == game.optimum()
    state = State.parse(game.text(game.target, game.given), game.puzzle)
    left, turn, last = game.left(game.target, game.given), len(game.given), "".join(game.given)
    best = game.best(left, turn, last)
    assert state.candidates == left and solver.best_play(state, game.mask).total == best
    assert solver.optimal_value(state, mask=game.mask, beam=99) == best / game.weight(left)
    assert solver.best_guesses(state, 2, game.mask)[0][1] == best / game.weight(left)
    values = [
        game.after(left, turn, w) if w in game.legal(left, last) else np.nan for w in game.words
    ]
    found = solver.action_values(state, game.mask) * game.weight(left)
    assert found == pytest.approx(values, nan_ok=True)
    ranking = wordguess.rank(state, top=2, mask=game.mask)
    assert ranking.summary()[0]["total"] == best and str(ranking)

    (played,) = evaluate(Last(), targets=[game.target], games=1, **game.options).played
    review = wordguess.review(played.guesses, target=game.target, report="r.html", **game.options)
    for moves in (review.moves, price_moves(played, game.puzzle, game.mask)):
        assert [move.regret for move in moves] == pytest.approx(list(game.regrets(played)))
    assert review.game == played and str(review)
    assert next(reviewed_games(Last().guess, seed=0, **game.options)).game.target in game.answers

    assistant, guesses = Assistant(Last(), **game.options), []
    assistant.enter(game.target[0] if game.rules.tells_initial else "new")
    for _ in played.guesses:
        guesses.append(assistant.guess)
        assistant.more(2)
        assistant.enter(mark(guesses[-1], game.target, game.rules))
    assert tuple(guesses) == played.guesses


def test_language_models(game):
    def chat(messages):
        listed = re.findall("can still be the target.*: (.*)", messages[-1]["content"])[0].split(
            ", "
        )
        assert listed == sorted(listed, key=lambda word: (-game.odds[word], word))
        return f"[{max(listed)}]"

    game.mask, shown = "dictionary", {"show_candidates": 99}
    options = {"puzzle": game.puzzle, "games_out": "games.jsonl", **game.chosen, **shown}
    result = language.evaluate_model(chat, observation="feedback", **options)
    assert result.played == evaluate(Last(), game.puzzle, **game.chosen).played
    resumed = language.evaluate_model(
        None, name="chat", observation="feedback", resume=True, **options
    )
    assert resumed.played == result.played
    for played in result.played:
        episode = language.Episode(game.puzzle, played.target, "regret", None, state=game.state)
        for guess in played.guesses[played.given :]:
            episode.reply(f"Guess: {game.puzzle.dictionary.capitals(guess)}")
        assert episode.over and episode.rewards == pytest.approx([-r for r in game.regrets(played)])

    draw = {"puzzle": game.puzzle, "split": game.split, "all_targets": True}
    for name, tools in [("rows.jsonl", False), ("tools.jsonl", True)]:
        language.write_dataset(name, "optimal", tools=tools, **draw)
    rows, tool_rows = (
        list(map(json.loads, Path(name).read_text().splitlines()))
        for name in ("rows.jsonl", "tools.jsonl")
    )
    own = {"puzzle": game.puzzle} if game.rules == CUSTOM else {}
    columns = {key: [row[key] for row in rows] for key in rows[0]}
    assert not any(language.reward(columns["completion"], **columns, **own))
    assert [language.messages(language.state_of(row, **own)) for row in rows] == columns["prompt"]
    tool_game = language.ToolGame(**own)
    tool_game.reset(**tool_rows[0])
    tool_game.guess(tool_rows[0]["target"])
    assert tool_game.get_reward() == game.rules.points[0]


def test_training(game):
    quick = {"rounds": 1, "fit_steps": 2, "split": game.split}
    ppo = {"steps": 8, "envs": 2, "rollout_steps": 4, "batch_size": 8}
    wordguess.train("new", **game.options, **quick, **ppo)
    wordguess.train("new", resume=True, rounds=2)
    wordguess.train(
        "tuned", init="new" if game.rules == CUSTOM else "policy", **game.options, **quick
    )
    plot_curves(["new", "tuned"], "curves.svg")
    for result in compare(["new", "tuned"], all_targets=True):
        best = max(row["eval/mean"] for row in history(result.agent))
        assert result.total <= game.optimum() and (game.split or result.mean == best)
    assert evaluate("new", split=game.split, targets=game.pool, games=1).trained == "yes"
    if game.rules != CUSTOM:  # Back at five letters, it still knows what it was first trained on.
        assert evaluate("tuned", lists="built-in", length=5, split="test", games=1).trained == "yes"


def test_commands(game, capsys, monkeypatch):
    if game.rules == CUSTOM:  # The commands get rules of one's own only from a file.
        game = Drawn(game.seed, WORDLE, game.uneven)

    def run(*args, typed=""):
        monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(typed.encode())))
        in_process.run(*args, *game.flags())
        printed = capsys.readouterr().out
        return json.loads(printed) if "--json" in args else printed

    start = game.text(game.target, game.given)
    chosen = ["--split", game.split] * bool(game.split) + ["--state", start] * bool(game.given)
    assert run("solve", "--json")["total"] == game.optimum()
    best, _ = run("eval", "optimal", "policy", "--all", "--regret", "--json", *chosen)
    assert (best["games"], best["regret"]["mean"]) == (len(game.pool), 0)
    left = game.left(game.target, game.given)
    total = game.best(left, len(game.given), "".join(game.given))
    assert run("rank", "--state", start, "--json")[0]["total"] == total
    assert run("review", game.target, "--json")["points"] == game.rules.points[0]
    run("export", "optimal", "--format", "json", "-o", "tree.json")
    assert run("eval", "tree.json", "--all", "--json")[0]["total"] == game.optimum()
    run("dataset", "-o", "rows.jsonl", "--games", 3, "--split", split_of(game.target))
    assert "each target once" in run("train", "--init", "policy", "--rounds", 1, "--fit-steps", 1)
    assert "Game 1" in run("game")
    if game.rules != CONTEST:
        assert "Guess 1" in run("play")
    elif game.length == 5:
        wordguess.export("optimal", game.words, out="word.cpp")
        verdict = wordguess.judge("word.cpp", game.words, all_targets=True)
        assert verdict.result.total == wordguess.solve(game.words).total


def test_examples(game, capsys, monkeypatch):
    monkeypatch.syspath_prepend(reference.ROOT / "examples")
    assert not evaluate("my_agent:CommonLetters", **game.options, **game.chosen).forfeits
    rules = "wordle" if game.rules == CUSTOM else game.rules.name
    flags = f"--dictionary words.txt --rules {rules} --mask {game.mask} --steps 64 --num-envs 8"
    for signal in ("points", "regret", "imitation"):
        monkeypatch.setattr(sys, "argv", f"- {flags} --signal {signal}".split())
        runpy.run_path(str(reference.ROOT / "examples/reference_ppo.py"), run_name="__main__")
        optimum = wordguess.solve("words.txt", rules=rules, mask=game.mask)
        assert float(capsys.readouterr().out.split()[-1]) <= optimum.total / optimum.words + 1e-3
