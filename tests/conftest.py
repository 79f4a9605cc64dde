from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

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
