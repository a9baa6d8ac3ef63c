"""Print pip constraints for the lowest versions that pyproject.toml allows.

Tools without a bound keep their pins.
"""

import tomllib
from pathlib import Path

from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

root = Path(__file__).parent.parent
project = tomllib.loads((root / "pyproject.toml").read_text())["project"]
pins = (root / "constraints.txt").read_text().splitlines()
extras = [line for extra in project["optional-dependencies"].values() for line in extra]

versions = {}
for line in [*pins, *extras, *project["dependencies"]]:
    if text := line.partition("#")[0].strip():
        requirement = Requirement(text)
        name = canonicalize_name(requirement.name)
        for bound in requirement.specifier:
            if bound.operator in ("==", ">="):
                versions[name] = bound.version
print(*(f"{name}=={version}" for name, version in versions.items()), sep="\n")
