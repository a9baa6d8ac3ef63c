"""The agent that plays the solver's best guesses."""

from wordguess.agents.protocol import Player
from wordguess.agents.solver.proofs import known_proof, proof
from wordguess.agents.solver.values import best_play
from wordguess.agents.support.display import Progress
from wordguess.envs.state import State


class OptimalAgent(Player):
    """Plays the proven tree, and searches afresh in a state outside it."""

    deterministic = repeatable = True
    can_forfeit = False

    def __init__(self, mask: str | None = None, progress: Progress = False) -> None:
        super().__init__("optimal", mask)
        self.progress = progress

    def guess(self, state: State) -> str:
        if state.turn:  # Only an opening is worth the wait for a proof.
            solution = known_proof(State.start(state.initial, state.puzzle), self.mask)
        else:
            solution = proof(state, self.mask, self.progress)
        in_tree = solution and solution.tree.get(state.describe())
        return in_tree or best_play(state, self.mask).guess
