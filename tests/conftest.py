import gc
import io
import signal
import sys
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

gc.set_threshold(200_000, 50)  # As the command does.
# A shell's background job ignores Ctrl-C, and so would the commands that the tests interrupt.
signal.signal(signal.SIGINT, signal.default_int_handler)

# A run is the same every time, however busy the machine is.
settings.register_profile(
    "seeded", derandomize=True, deadline=None, suppress_health_check=[HealthCheck.too_slow]
)
# To look for new faults: pytest --hypothesis-profile thorough
settings.register_profile(
    "thorough", settings.get_profile("seeded"), derandomize=False, max_examples=5_000
)
settings.load_profile("seeded")


def pytest_addoption(parser: pytest.Parser) -> None:
    parser.addoption(
        "--refresh-corpus", action="store_true", help="rewrite the expected files in corpus/"
    )


@pytest.fixture(scope="session")
def shared() -> Path:
    """The folder of real games and positions that may lie beside the checkout."""
    folder = Path(__file__).resolve().parents[2] / "shared" / "data"
    if not folder.is_dir():
        pytest.skip("../shared/data is absent")
    return folder


@pytest.fixture
def command(monkeypatch, capsysbinary, tmp_path):
    """Runs the command line in this process and a scratch folder: its status, stdout and stderr."""
    from chesslang.cli.main import main

    monkeypatch.chdir(tmp_path)
    monkeypatch.delenv("CHESSLANG_GRAMMARS", raising=False)

    def run(*arguments, stdin=""):
        data = stdin.encode() if isinstance(stdin, str) else stdin
        monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BufferedReader(io.BytesIO(data))))
        monkeypatch.setattr(sys, "argv", ["chesslang", *map(str, arguments)])
        with pytest.raises(SystemExit) as ending:
            main()
        printed = (text.decode("utf-8", "surrogateescape") for text in capsysbinary.readouterr())
        return ending.value.code, *printed

    return run
