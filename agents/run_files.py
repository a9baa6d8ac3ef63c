"""The names of the files in a run's folder."""

BEST, LAST, START = "best.safetensors", "last.safetensors", "init.safetensors"
CONFIG, STATE, CURVE = "config.json", "state.safetensors", "curve.png"
WORDS, ANSWERS = "dictionary.txt", "answers.txt"
TARGETS, SEEN = "targets.txt", "seen.txt"
STEP, EVENTS = "step-*.safetensors", "events.out.tfevents.*.wordguess"
PATTERNS = (BEST, LAST, START, CONFIG, STATE, CURVE, WORDS, ANSWERS, TARGETS, SEEN, STEP, EVENTS)
