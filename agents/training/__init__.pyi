from .comparison import plot_curves as plot_curves
from .launch import train as train
from .saved_state import history as history
