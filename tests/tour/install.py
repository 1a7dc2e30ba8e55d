"""`make test-install`: install the last commit with no pins, and use it from another folder."""

import argparse
import os
import subprocess
import tempfile
from pathlib import Path

from tests.tour.steps import Tour

ROOT = Path(__file__).resolve().parents[2]
# Commands import their libraries late, so a missing dependency shows only when its module is imported.
_IMPORT_ALL = """
import importlib, pkgutil, echoray
assert "site-packages" in echoray.__file__
for module in pkgutil.walk_packages(echoray.__path__, "echoray."):
    try:
        module.name.endswith("__main__") or importlib.import_module(module.name)
    except ModuleNotFoundError as error:
        assert error.name in ("spacy", "scispacy", "negspacy", "statsmodels"), (module.name, error)  # extras
"""


def install(kind, scratch):
    """Returns the new environment's folder of programs."""
    source, environment = scratch / "source", scratch / "environment"
    subprocess.run(["git", "-c", "advice.detachedHead=false", "clone", "--quiet", ROOT, source], check=True)
    wanted = f"git+file://{source}"
    if kind == "wheel":
        subprocess.run(["uv", "build", "--quiet", "--wheel", source], check=True)
        (wanted,) = source.glob("dist/*.whl")
    subprocess.run(["uv", "venv", "--quiet", environment], check=True)
    subprocess.run(["uv", "pip", "install", "--quiet", "--python", environment, wanted], check=True)
    return environment / "bin"


def main():
    parser = argparse.ArgumentParser(prog="python -m tests.tour.install", description=__doc__)
    parser.add_argument("kind", nargs="?", choices=["wheel", "git"], default="wheel", help="default: wheel")
    kind = parser.parse_args().kind
    environment = {name: value for name, value in os.environ.items() if not name.startswith("PYTHON")}
    with tempfile.TemporaryDirectory() as scratch:
        programs, folder = install(kind, Path(scratch)), Path(scratch, "work")
        tour = Tour([programs / "echoray"], folder, environment)
        importing = [programs / "python", "-c", _IMPORT_ALL]
        tour.check(
            "import each module", lambda: subprocess.run(importing, cwd=folder, env=environment, check=True)
        )
        (folder / "dl").mkdir()  # neither may pass for a library, in a worker or in its decoder
        (folder / "onnxruntime.py").write_text("raise SystemError('imported from the working folder')")
        tour.echoray("--version")
        tour.echoray("settings --config laptop")
        tour.score()
        for line in ("status out", "show archive/Videos/synth0000000.avi ef.gif", "export fhir out fhir"):
            tour.echoray(line)
        tour.apply()
        tour.review()
        tour.train()
        tour.serve()
        tour.echoray("forget out --study synth0000000", lambda printed: "1 from ef" in printed)
        tour.end()


if __name__ == "__main__":
    main()
