import subprocess
import sys

import pytest
import reference

EXAMPLES = reference.ROOT / "examples"


@pytest.mark.parametrize(
    ("name", "low", "high"),
    [
        ("masked_random", 77, 85),
        ("stock_maskable_ppo", 65, 92),
        ("reinforce_on_features", 98, 102),
        ("text_loop", 50, 110),
    ],
)
def test_scripts(name, low, high):
    output = subprocess.check_output([sys.executable, EXAMPLES / f"{name}.py"], text=True)
    assert low < float(output.split()[-1]) < high


def test_an_agent_from_the_current_folder(cli):
    (result,) = cli.json("eval", "my_agent:CommonLetters", cwd=EXAMPLES)
    assert 85 < result["mean"] < 96
