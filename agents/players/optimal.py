"""The agent that plays the solver's proof."""

from wordguess.agents.protocol import BuiltIn, Player, agreed_mask
from wordguess.agents.solver.openings import known_proof, proof
from wordguess.agents.solver.values import best_play
from wordguess.agents.support.progress import Progress
from wordguess.envs.game.puzzle import DICTIONARY
from wordguess.envs.state import State


class OptimalAgent(BuiltIn):
    """Plays the proven tree, and searches afresh in a state outside it."""

    deterministic = True

    def __init__(self, mask: str | None = None, progress: Progress = False) -> None:
        self.mask, self._chosen_mask, self.progress = mask or DICTIONARY, mask, progress

    def as_player(self, mask: str | None) -> Player:
        agent = OptimalAgent(agreed_mask("optimal", self._chosen_mask, mask), self.progress)
        return Player(agent, "optimal", agent.mask, deterministic=True, repeatable=True)

    def guess(self, state: State) -> str:
        if state.turn:  # Only an opening is worth the wait for a proof.
            solution = known_proof(State.start(state.initial, state.puzzle), self.mask)
        else:
            solution = proof(state, self.mask, self.progress)
        in_tree = solution and solution.tree.get(state.describe())
        return in_tree or best_play(state, self.mask).guess
