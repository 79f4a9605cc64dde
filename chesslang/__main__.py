"""The `chesslang` command."""

import gc


def main() -> None:
    # Replaying makes many short-lived objects and few cycles, so frequent collections are waste.
    gc.set_threshold(200_000, 50)
    from chesslang.cli.main import main as command_line

    try:
        command_line()
    finally:
        gc.freeze()  # Spares the collections at exit.


if __name__ == "__main__":
    main()
