from . import agents as agents
from . import contest as contest
from . import envs as envs
from .agents import Agent as Agent
from .agents import State as State
from .agents import compare as compare
from .agents import evaluate as evaluate
from .agents import load as load
from .agents.evaluation.reviews import review as review
from .agents.solver import rank as rank
from .agents.solver import solve as solve
from .agents.training import train as train
from .contest.export import export as export
from .contest.judge import judge as judge
from .envs import InputError as InputError
from .envs import Puzzle as Puzzle
from .envs import Rules as Rules
from .envs import load_puzzle as load_puzzle
from .envs import published as published

__version__: str
