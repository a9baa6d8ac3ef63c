"""The learned policy: its network, checkpoints and run files. Only `scorer.py` needs torch."""
