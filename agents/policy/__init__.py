"""The learned policy at play time: its network, checkpoints and run files. It needs no torch."""
