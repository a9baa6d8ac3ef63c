"""Word-guessing games for reinforcement learning: environments, a solver and a learned policy.

Example:
    >>> import gymnasium
    >>> import wordguess
    >>> env = gymnasium.make("wordguess:WordGuess-v0")
    >>> wordguess.evaluate("entropy", answers=["bills", "cobra"], all_targets=True).mean
    150.0

Each name is imported when it is first used, so importing this package loads no torch.
`__init__.pyi` lists the names.
"""

import sys
from pathlib import Path

import lazy_loader

__version__ = "0.4.0"

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)

# The `wordguess` command has to handle Ctrl-C and a lack of memory before it loads any library.
# It registers the environments later, by importing `wordguess.envs`.
_program = Path(sys.argv[0]).name if sys.argv else ""
if _program != "wordguess" and not (_program == "-m" and "wordguess.cli" in sys.orig_argv):
    from wordguess import registry  # noqa: F401
