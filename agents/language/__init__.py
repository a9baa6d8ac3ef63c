"""Language models: playing them, and the rows and rewards that train them."""

from wordguess.agents.language.conversation import messages
from wordguess.agents.language.dataset import STATE_COLUMNS, dataset_rows, state_of
from wordguess.agents.language.rewards import reward
from wordguess.envs.replies import read_reply

__all__ = ["STATE_COLUMNS", "dataset_rows", "messages", "read_reply", "reward", "state_of"]
