import subprocess
import sys
from pathlib import Path

import evenhand
import pandas as pd
import pytest

ROOT = Path(__file__).parents[3]


def _classes(base):
    kinds = (getattr(evenhand, name) for name in evenhand.__all__)
    return [k for k in kinds if isinstance(k, type) and issubclass(k, base) and k is not base]


SAMPLERS = _classes(evenhand.Sampler)
CLASSIFIERS = _classes(evenhand.Classifier)


def path_of(name):
    return ROOT / "datasets" / f"{name}.csv"


def read(path):
    """A file's features and classes. Only `?` and the empty cell are missing, as for the command."""
    frame = pd.read_csv(
        path, na_values=["?", ""], keep_default_na=False, float_precision="round_trip"
    )
    return frame.iloc[:, :-1], frame.iloc[:, -1]


def dataset(name):
    return read(path_of(name))


@pytest.fixture
def command(tmp_path):
    """Runs the `evenhand` command that the package installed, and returns what it prints."""

    def run(*arguments):
        script = Path(sys.executable).with_name("evenhand")
        done = subprocess.run(
            [script, *map(str, arguments)],
            cwd=tmp_path,
            capture_output=True,
            text=True,
            check=False,
        )
        assert done.returncode == 0, done.stderr
        return done.stdout

    return run
