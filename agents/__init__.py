"""Agents and their evaluation.

Each name is imported when it is first used, so training never loads the solver. `__init__.pyi`
lists the names.
"""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
