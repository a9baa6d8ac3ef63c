from . import regret as regret
from . import reviews as reviews
