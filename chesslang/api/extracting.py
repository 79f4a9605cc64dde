"""Find the games in running text."""


def extract() -> None:
    """Find the games in running text."""
    raise NotImplementedError
