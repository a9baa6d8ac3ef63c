"""Playing the three kinds of player in a comparison: agents, saved games and language models."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from wordguess.agents.evaluation.matches import TRAINING, Match
from wordguess.agents.evaluation.model_logs import GameLog, Model, has_games_of
from wordguess.agents.evaluation.playing import play_games
from wordguess.agents.evaluation.results import Evaluation
from wordguess.agents.evaluation.saved import count_missing, saved_result
from wordguess.agents.players.saved_games import SavedGames
from wordguess.agents.policy.agent import Policy
from wordguess.agents.protocol import AgentError, Player
from wordguess.agents.support.progress import Progress
from wordguess.envs.game.errors import InputError, log, quoted


def models_among(players: list[Player], resume: bool, saving: bool) -> list[Model]:
    """The language models. Games are saved under a model's own name, so that has to be unique."""
    models = [player.agent for player in players if isinstance(player.agent, Model)]
    saved_as = [p.agent.name if isinstance(p.agent, Model) else p.name for p in players]
    for model in models:
        if (saving or model.served) and saved_as.count(model.name) > 1:
            raise InputError(
                f"two players are called {quoted(model.name)}, and a model's games are saved "
                "under its own name"
            )
    if resume and not models:
        raise InputError("`resume=True` is for a language model")
    return models


def saved_among(players: list[Player]) -> list[SavedGames]:
    return [player.agent for player in players if isinstance(player.agent, SavedGames)]


def drawn_match(
    draw: Callable[..., Match], saved: list[SavedGames], models: list[Model], log_path: Path | None
) -> Match:
    """Draw the seed's targets, or those of release 0.3 and before if the stored games have them."""

    def is_stored(match: Match) -> bool:
        complete = saved and not any(count_missing(games, match) for games in saved)
        return bool(complete) or has_games_of(match, models, log_path)

    match = draw()
    if (saved or models) and not is_stored(match) and is_stored(earlier := draw(stream=TRAINING)):
        log.info("The stored games are from release 0.3 or before, so its targets are played")
        return earlier
    return match


def play_all(
    players: list[Player],
    match: Match,
    logs: dict[Model, GameLog],
    held_out: bool,
    replay: bool,
    progress: Progress,
) -> list[Evaluation]:
    """Play every player. Models go last, so that other agents fail before games are paid for."""
    played, served = {}, dict[tuple[str, str], str]()
    unchecked = [model for model, log in logs.items() if len(logs) > 1 or log.records]
    for player in sorted(players, key=lambda player: isinstance(player.agent, Model)):
        agent = player.agent
        if isinstance(agent, Model):
            while unchecked:
                model = unchecked.pop(0)
                model.identify(match, logs[model], served)
            result = agent.play_all(match, logs[agent], progress)
        elif isinstance(agent, SavedGames):
            result = saved_result(player, match, progress)
        else:
            result = _play(player, match, replay, progress)
        if isinstance(agent, Policy) and held_out:
            result = replace(result, trained=agent.trained_on(match.targets, match.puzzle))
        played[player.name] = result
    return [played[player.name] for player in players]


def _play(player: Player, match: Match, replay: bool, progress: Progress) -> Evaluation:
    """Play an ordinary agent. A deterministic agent's mean over all targets is marked exact."""
    result, repeats = play_games(player, match, progress), player.deterministic
    if match.all_targets and replay and repeats is None:
        with suppress(AgentError):
            again = play_games(replace(player, name=f"{player.name}, again"), match, progress)
            repeats = again.played == result.played
    return replace(result, exact=match.all_targets and repeats is True)
