"""Games and their parts. Run with commit 69899dc, this wrote values.pickle."""

import pickle
from pathlib import Path

import chesslang

TEXT = '[White "Ann"]\n\n{Before.} 1. e4! {Good.} d5 2. exd5 ({Or} 2. e5 c5) 2... Qxd5 1-0\n'


def make():
    (game,) = chesslang.run(TEXT)
    return {
        "game": game,
        "move": game.moves[2],
        "variation": game.moves[2].variations[0],
        "position": game.position,
    }


if __name__ == "__main__":
    Path(__file__).with_suffix(".pickle").write_bytes(pickle.dumps(make()))
