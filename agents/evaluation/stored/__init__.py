"""Games in files. `reading.read_games` is the one way in, and `lines.lines_of` the way out.

    a path, or games as data ─ read ─ upgrade ─ join ─ check ─ records

`model_logs.py` keeps a language model's games in the same form while they are played.
"""
