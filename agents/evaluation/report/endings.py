"""How a game or a reply went wrong, in words."""

from wordguess.agents.games import Game, Record
from wordguess.envs.game.errors import quoted
from wordguess.envs.game.puzzle import Puzzle
from wordguess.envs.text import prompts

_FAULTS = {
    prompts.NO_GUESS: "the reply names no guess",
    prompts.NOT_IN_DICTIONARY: "{word} is not in the dictionary",
    prompts.BREAKS_HINT: "{word} breaks a hint of hard mode",
    prompts.NULL: "the reply is empty",
    prompts.CUT_OFF: "the reply was cut off",
    prompts.FILTERED: "the server withheld the reply",
    prompts.ONLY_REASONING: "the reply has reasoning but no answer",
    prompts.OVERFLOW: "the chat outgrew the model's context",
    prompts.CONTEXT_FULL: "the reply filled the model's context",
}


def why_forfeited(game: Game, replies: list[Record], puzzle: Puzzle) -> str:
    """Which word was refused and why, or `""` if the game was not forfeited."""
    if game.illegal is None:
        return ""
    if game.illegal == quoted("") and not replies:
        return "the player gave up"
    word = str(game.illegal).strip("'")
    if word in puzzle.dictionary and (broken := puzzle.broken_hint(game.guesses, game.marks, word)):
        return f"{game.illegal} {broken}"
    return why_invalid(replies[-1]) if replies else f"{game.illegal} is not in the dictionary"


def why_invalid(reply: Record) -> str:
    """What was wrong with a reply, or `""` if it was valid."""
    if reply["invalid"] not in _FAULTS:
        return str(reply["invalid"])
    return _FAULTS[reply["invalid"]].format(word=quoted(reply.get("guess")))
