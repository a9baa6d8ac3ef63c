"""Language models: playing them, and the rows and rewards that train them."""

from wordguess.agents.language.dataset import STATE_COLUMNS as STATE_COLUMNS
from wordguess.agents.language.dataset import dataset_rows as dataset_rows
from wordguess.agents.language.dataset import game_rows as game_rows
from wordguess.agents.language.dataset import state_of as state_of
from wordguess.agents.language.dataset import write_dataset as write_dataset
from wordguess.agents.language.endpoint import Endpoint as Endpoint
from wordguess.agents.language.episodes import Episode as Episode
from wordguess.agents.language.episodes import ToolGame as ToolGame
from wordguess.agents.language.model import ChatModel as ChatModel
from wordguess.agents.language.model import evaluate_model as evaluate_model
from wordguess.agents.language.model import messages as messages
from wordguess.agents.language.rewards import reward as reward
from wordguess.envs.text.replies import read_reply as read_reply
