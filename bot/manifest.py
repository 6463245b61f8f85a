"""`app.yml`: the permissions and events that the App asks for."""

from pathlib import Path
from typing import Any

import yaml


def manifest() -> dict[str, Any]:
    package = Path(__file__).parent
    # A wheel has it inside the package, and a checkout beside it.
    path = next(it for it in (package / "app.yml", package.parent / "app.yml") if it.exists())
    return dict(yaml.safe_load(path.read_text()))
