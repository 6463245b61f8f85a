"""The built wheel, run away from this checkout, in a project whose modules share our names."""

import os
import subprocess
import sys
import zipfile
from pathlib import Path

ROOT = Path(__file__).parents[2]
TRAP = "raise SystemExit('imported from the working directory')\n"


def test_the_demo_runs_from_the_wheel_beside_another_core_and_tasks(checkout, tmp_path):
    uv = Path(sys.executable).with_name("uv")
    subprocess.run([uv, "build", "--quiet", "--wheel", "--out-dir", tmp_path, ROOT], check=True)
    [wheel] = tmp_path.glob("*.whl")
    zipfile.ZipFile(wheel).extractall(tmp_path / "site")
    checkout.commit({"core/__init__.py": TRAP, "tasks.py": TRAP, "bot.py": TRAP})
    env = {"PYTHONPATH": os.fspath(tmp_path / "site")}

    where = checkout.run(sys.executable, "-P", "-c", "import core; print(core.__file__)", env=env)
    assert where.stdout.startswith(env["PYTHONPATH"])
    demo = checkout.run(uv.with_name("acis"), "demo", env=env)

    assert demo.returncode == 0, demo.stderr
    assert "90.5" in demo.stdout
    assert "acis/goals: failure" in demo.stdout
    assert "acis/decisions: success" in demo.stdout
