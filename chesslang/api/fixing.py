"""Repair damaged games."""


def fix() -> None:
    """Repair damaged games."""
    raise NotImplementedError
