"""Properties of the whole pipeline, with python-chess as the second opinion."""

import io
import random
import re
from collections import Counter

import chess
import chess.pgn
from hypothesis import assume, given, settings
from hypothesis import strategies as st

import chesslang

# No game reaches such a position, but it can be played from, so a reader may let it pass.
UNREACHABLE = chess.STATUS_TOO_MUCH_MATERIAL | chess.STATUS_IMPOSSIBLE_CHECK
# We differ on purpose on these. We read a capture by files (`cxd`) and a move number, and we
# refuse `bb5`, which python-chess takes for a pawn's move but is more likely `Bb5`.
DELIBERATE_DIFFERENCES = re.compile(r"[a-h]x?[a-h][+#]?|[0-9]*|([a-h])x?\1[1-8][+#]?")


@st.composite
def games(draw, most_plies=80):
    """A board after random legal moves, in which the rare kinds are made common."""
    choose = random.Random(draw(st.integers(0, 2**32))).choice
    board = chess.Board()
    for _ in range(draw(st.integers(1, most_plies))):
        moves = sorted(board.legal_moves, key=chess.Move.uci)
        if not moves:
            break
        rare = [m for m in moves if m.promotion or board.is_castling(m) or board.is_en_passant(m)]
        pawns = [m for m in moves if board.piece_type_at(m.from_square) == chess.PAWN]
        board.push(choose(choose([rare or moves, pawns or moves, moves])))
    return board


@st.composite
def mutated(draw, text, alphabet):
    """One to three characters inserted, replaced or deleted."""
    generator = random.Random(draw(st.integers(0, 2**32)))
    for _ in range(draw(st.integers(1, 3))):
        at = generator.randrange(len(text) + 1)
        new = generator.choice(["", *generator.choices(alphabet, k=3)])
        text = text[:at] + new + text[at + generator.randrange(2) :]
    return text


def outcome(text, dialect):
    """The games and the diagnostics, each of which must lie within the text."""
    found = []
    played = list(chesslang.run(text, dialect, on_diagnostic=found.append))
    lines = text.split("\n")
    for diagnostic in found:
        assert (
            (1, 1)
            <= (diagnostic.line, diagnostic.column)
            <= (diagnostic.end_line, diagnostic.end_column)
        )
        assert diagnostic.column <= len(lines[diagnostic.line - 1]) + 1
        assert diagnostic.end_column <= len(lines[diagnostic.end_line - 1]) + 1
    assert played or found
    return played, found


def only_game(text, dialect):
    [game], found = outcome(text, dialect)
    assert found == []
    return game


def as_record(board):
    replay, lines = chess.Board(), [str(len(board.move_stack))]
    for move in board.move_stack:
        if replay.is_castling(move):
            lines.append("0-0" if replay.is_kingside_castling(move) else "0-0-0")
        else:
            new = chess.Piece(move.promotion, replay.turn) if move.promotion else ""
            piece = replay.piece_at(move.from_square)
            lines.append(f"{piece}{move.uci()[:2]}-{move.uci()[2:4]}{new}")
        replay.push(move)
    return "\n".join(lines)


def random_position(rng, chess960=False):
    """A valid position with pieces anywhere, which no short game need reach."""
    while True:
        board = chess.Board.empty(chess960=chess960)
        start = chess.Board.from_chess960_pos(rng.randrange(960) if chess960 else 518)
        at_home = rng.random() < 0.6
        for square, piece in start.piece_map().items():
            if at_home and piece.piece_type in (chess.KING, chess.ROOK):
                board.set_piece_at(square, piece)
            elif piece.piece_type == chess.KING or rng.random() < 0.5:
                squares = range(8, 56) if piece.piece_type == chess.PAWN else range(64)
                square = rng.choice(squares)
                board.set_piece_at(square, board.piece_at(square) or piece)
        board.turn = rng.random() < 0.5
        board.castling_rights = start.castling_rights & rng.getrandbits(64) * at_home
        board.castling_rights = board.clean_castling_rights()
        board.halfmove_clock, board.fullmove_number = rng.randrange(100), rng.randrange(60, 300)
        if board.is_valid():
            moves = sorted(board.legal_moves, key=chess.Move.uci)
            double_steps = [m for m in moves if is_double_step(board, m)]
            if moves:
                board.push(rng.choice(rng.choice([moves, double_steps or moves])))
                return board


def is_double_step(board, move):
    is_pawn = board.piece_type_at(move.from_square) == chess.PAWN
    return is_pawn and abs(move.to_square - move.from_square) == 16


@given(st.integers(0, 2**32))
def test_a_fen_comes_back_as_written(seed):
    board = random_position(random.Random(seed))
    for fen in (board.fen(), board.fen(en_passant="fen"), board.board_fen()):
        assert chesslang.convert(fen, "fen", to="fen") == fen + "\n"


@given(st.integers(0, 2**32))
def test_a_chess960_fen_keeps_its_position_and_its_legal_moves(seed):
    board = random_position(random.Random(seed), chess960=True)
    for fen in (board.fen(), board.shredder_fen()):
        game = only_game(f'[Variant "Chess960"]\n[FEN "{fen}"]\n*', "pgn")
        written = chesslang.convert(game, to="fen", on_diagnostic=lambda _: None)
        assert chess.Board(written, chess960=True).shredder_fen() == board.shredder_fen()
        assert {move.san for move in game.position.legal_moves()} == set(
            map(board.san, board.legal_moves)
        )


@given(st.dictionaries(st.sampled_from(chess.SQUARES), st.sampled_from("KQRBNPkqrbnp")))
def test_any_board_survives_being_written_and_read(pieces):
    script = "".join(f"place {7 - sq // 8} {sq % 8} {symbol}\n" for sq, symbol in pieces.items())
    board = only_game(script + "display", "commands").position
    placement = board.fen.split()[0]
    [game], _ = outcome(placement, "fen")
    assert game.position.board == board.board == str(chess.BaseBoard(placement)).replace(" ", "")


def with_typo(text, alphabets, rng):
    """The text with one character changed, mostly to another of its own kind."""
    at = rng.randrange(len(text))
    own_kind = next((kind for kind in alphabets if text[at] in kind), "")
    other = rng.choice("".join(alphabets))
    new = rng.choice(["", other, other + text[at], *rng.choices(own_kind or other, k=5)])
    return text[:at] + new + text[at + 1 :]


def test_a_fen_with_a_typo_is_read_silently_just_when_python_chess_finds_it_valid():
    rng, verdicts = random.Random(1), Counter()
    for _ in range(400):
        fen = random_position(rng).fen(en_passant="fen")
        text = with_typo(fen, ["QRBNPKqrbnpk", "12345678", "/ -w09ce"], rng)
        played, found = outcome(text, "fen")
        try:
            # Case carries no meaning in the side to move and the en passant square.
            fields = [word.lower() if n in (1, 3) else word for n, word in enumerate(text.split())]
            theirs = chess.Board(" ".join(fields))
        except ValueError:
            theirs = None
        if theirs is None or theirs.status() & ~UNREACHABLE:
            verdicts["refused"] += 1
            assert found, text
        elif not found:
            verdicts["read"] += 1
            ours = chess.Board(played[0].position.fen)
            assert ours.fen(en_passant="fen") == theirs.fen(en_passant="fen"), text
        else:
            assert theirs.status() or {x.severity for x in found} == {"warning"}, text
    assert min(verdicts["refused"], verdicts["read"]) > 80


@given(games(), st.data())
def test_a_fen_with_any_damage_gives_a_position_or_a_placed_diagnostic(board, data):
    text = data.draw(mutated(board.fen(), 'KQRBNPkqrbnp0123456789/ -wabcehx\n\t"é\0'))
    assert any(outcome(text, "fen"))


@given(games(150))
def test_a_game_gives_the_same_board_in_record_fen_and_uci(board):
    moves = [move.uci() for move in board.move_stack]
    texts = {
        "record": as_record(board),
        "fen": "\n".join([chess.STARTING_FEN, str(len(moves)), *moves]),
        "uci": " ".join(["position startpos moves", *moves]),
    }
    reached = {dialect: only_game(text, dialect).position.fen for dialect, text in texts.items()}
    assert reached == dict.fromkeys(texts, board.fen())


def test_a_game_with_a_typo_is_played_just_when_python_chess_can_play_each_word():
    rng, verdicts = random.Random(1), Counter()
    for _ in range(250):
        board, words = chess.Board(), []
        for _ in range(rng.randint(1, 30)):
            if moves := sorted(board.legal_moves, key=chess.Move.uci):
                words.append(board.san_and_push(rng.choice(moves)))
        at = rng.randrange(max(len(words) - 3, 0), len(words))
        words[at] = with_typo(words[at], ["KQRBN", "abcdefgh", "12345678", "x"], rng)
        if DELIBERATE_DIFFERENCES.fullmatch(words[at]):
            continue
        played, found = outcome(" ".join(words) + " *", "pgn")
        board.reset()
        try:
            for word in words:
                board.push_san(word)
        except ValueError:
            verdicts["refused"] += 1
            assert not played, words
        else:
            verdicts["read"] += 1
            assert [game.position.fen for game in played] == [board.fen()], found
    assert min(verdicts["refused"], verdicts["read"]) > 35 and verdicts.total() > 210


@given(games(30), st.data())
def test_a_pgn_with_any_damage_gives_legal_moves_or_a_placed_diagnostic(board, data):
    game = chess.pgn.Game.from_board(board)
    game.next().comment = "a remark"
    game.add_variation(chess.Move.from_uci("a2a3"), nags=[2])
    movetext = game.accept(chess.pgn.StringExporter(headers=False, columns=None))
    text = data.draw(mutated(movetext, 'KQRBNSabcdefgh0123456789xO-+#=.!?$*(){}[]"; ♘'))
    for played in outcome(text, "pgn")[0]:
        replay = chess.Board()
        for move in played.moves:
            replay.push_uci(move.uci)
        assert played.position.fen == replay.fen()


# What python-chess must say of a move for each code to be true of it.
CAUSES = {
    "wrong-turn": lambda board, move: board.color_at(move.from_square) == (not board.turn),
    "missing-piece": lambda board, move: board.piece_at(move.from_square) is None,
    "occupied-square": lambda board, move: board.color_at(move.to_square) == board.turn,
    "ignored-check": lambda board, move: board.is_check() and board.is_pseudo_legal(move),
    "king-into-check": lambda board, move: move.from_square == board.king(board.turn),
    "game-over": lambda board, move: not any(board.legal_moves),
    "pinned-piece": lambda board, move: (
        board.is_pinned(board.turn, move.from_square) or board.is_en_passant(move)
    ),
    "blocked-path": lambda board, move: bool(
        board.occupied & chess.between(move.from_square, move.to_square)
        or (board.piece_type_at(move.from_square) == chess.PAWN and board.piece_at(move.to_square))
    ),
    "unreachable-square": lambda board, move: (
        not board.is_pseudo_legal(move) and move.to_square not in board.attacks(move.from_square)
    ),
}


@given(games(), st.data())
def test_a_move_is_refused_just_when_it_is_illegal_and_for_a_true_cause(board, data):
    squares = st.sampled_from(chess.SQUARES)
    origin = data.draw(
        st.sampled_from(list(chess.SquareSet(board.occupied_co[board.turn]))) | squares
    )
    near = [*board.attacks(origin), origin ^ 8, origin ^ 16]
    targets = data.draw(st.lists(st.sampled_from(near) | squares, min_size=1, max_size=4))
    for move in (chess.Move(origin, target) for target in targets if target != origin):
        found = chesslang.check(f"{board.fen()}\n{move}", "fen")
        assert len(found) == (not board.is_legal(move))
        for diagnostic in found:
            assert diagnostic.code not in CAUSES or CAUSES[diagnostic.code](board, move)
            assert all(board.is_legal(chess.Move.from_uci(text)) for text in diagnostic.suggestions)


@given(games(), st.data())
def test_every_suggestion_is_a_legal_move_in_its_standard_spelling(board, data):
    meant = board.pop()
    text = data.draw(mutated(board.san(meant), "KQRBNPSnqlabcdefgh0123456789xO-+="))
    _, found = outcome(f'[FEN "{board.fen()}"]\n{board.fullmove_number}. {text} *', "pgn")
    for suggestion in found[0].suggestions if found and found[0].severity == "error" else ():
        replay = board.copy()
        for word in [] if re.fullmatch("1-0|0-1", suggestion) else suggestion.split():
            assert replay.san_and_push(replay.parse_san(word)) == word


LOOSE_TAGS = [
    *[
        '[white "A \\"b\\""]',
        '[Black "B\tc"]',
        '[Result "?"]',
        '[result "½-½"]',
        '[Variant "Normal"]',
    ],
    *['[Date "2024.02.29"]', '[SetUp "1"]', '[ZTag "x"]', "{above}", "; above"],
]
LOOSE_NOTES = [
    "{[%clk 0:01:02] [%eval 0.25]}",
    "{" + "% [long] " * 15 + "}",
    "; a } b\n",
    "!?",
    "$14",
    "(=)",
]


def loosely_written(board, generator):
    """The last moves of a game as an untidy source has them, and the board that they start from."""
    start = board.copy()
    moves = [start.pop() for _ in range(generator.randint(1, len(board.move_stack)))][::-1]
    lines = generator.sample(LOOSE_TAGS, generator.randrange(5))
    if start.move_stack:
        lines.append(f'[{generator.choice(["FEN", "fen"])} "{start.epd()}"]')
    words, replay = [], start.copy()
    for move in moves:
        words += [
            generator.choice([replay.san, replay.lan])(move),
            generator.choice(["", *LOOSE_NOTES]),
        ]
        replay.push(move)
    return "\n".join([*lines, " ".join(words), generator.choice(["", "*", "1-0"])]), start, moves


@settings(max_examples=40)
@given(games(40), st.integers(0, 2**32))
def test_python_chess_and_a_strict_check_accept_what_we_write(board, seed):
    assume(not board.is_game_over())
    text, start, moves = loosely_written(board, random.Random(seed))
    written = chesslang.convert(text, "pgn", to="pgn", on_diagnostic=lambda _: None)
    stream = io.StringIO(written * 2)
    for theirs in (chess.pgn.read_game(stream), chess.pgn.read_game(stream)):
        assert (theirs.errors, theirs.board().epd()) == ([], start.epd())
        assert list(theirs.mainline_moves()) == moves
        assert sum(node.clock() == 62 for node in theirs.mainline()) == text.count("%clk")
        assert written.split()[-1] == theirs.headers["Result"]
    assert chess.pgn.read_game(stream) is None
    assert chesslang.check(written, "pgn", strict=True) == []


@settings(max_examples=20)
@given(games(14), st.sampled_from([info.name for info in chesslang.dialects()]), st.booleans())
def test_detection_agrees_with_the_named_dialect_or_says_that_it_is_unsure(board, name, bare):
    text = chesslang.convert(chess.Board().variation_san(board.move_stack), "pgn", to=name)
    text = text.rpartition("]\n")[2] if bare else text
    [named], _ = outcome(text, name)
    played, found = outcome(text, None)
    assert found or [game.position for game in played] == [named.position]
