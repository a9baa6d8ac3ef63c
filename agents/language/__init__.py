"""Language models: playing them, and the rows and rewards that train them."""

from wordguess.agents.language.conversation import messages
from wordguess.agents.language.dataset import (
    STATE_COLUMNS,
    dataset_rows,
    game_rows,
    state_of,
    write_dataset,
)
from wordguess.agents.language.endpoint import Endpoint
from wordguess.agents.language.episodes import Episode, ToolGame
from wordguess.agents.language.model import ChatModel, evaluate_model
from wordguess.agents.language.rewards import reward
from wordguess.envs.text.replies import read_reply

__all__ = [
    "STATE_COLUMNS",
    "ChatModel",
    "Endpoint",
    "Episode",
    "ToolGame",
    "dataset_rows",
    "evaluate_model",
    "game_rows",
    "messages",
    "read_reply",
    "reward",
    "state_of",
    "write_dataset",
]
