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

import lazy_loader

from wordguess import registry  # noqa: F401
from wordguess.version import __version__ as __version__

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
