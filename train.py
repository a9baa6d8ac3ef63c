"""Train a policy; the same as `wordguess train`."""

import sys

from wordguess.cli.main import main

if __name__ == "__main__":
    main(["train", *sys.argv[1:]])
