"""Python gives the values of the command, and every function takes a timeout."""

import inspect
import json
import random
import subprocess
import sys

import plyscope
import pytest

REPEATED = "b2 a1 c2 a2 a3 c1 a3-b3 c1-b1 b3-a3 b1-c1 a3-b3 c1-b1 b3-a3 b1-c1"


def shuffling(game, seed):
    """A line that likes to go back, and stops at a third occurrence."""
    choice, seen, names = random.Random(seed).choice, [game.start], []
    while len(names) < 10 + seed and not seen[-1].is_over and seen.count(seen[-1]) < 3:
        moves = seen[-1].legal_moves
        names.append(choice([move for move in moves if seen[-1].play(move) in seen] or moves))
        seen.append(seen[-1].play(names[-1]))
    return " ".join(names)


def test_every_function_agrees_with_the_command(tmp_path):
    game = plyscope.open("three-mens-morris")
    lines, solver = [REPEATED, *(shuffling(game, seed) for seed in range(8))], plyscope.Solver(game)
    (tmp_path / "lines.txt").write_text("\n".join(lines))
    command = [sys.executable, "-m", "plyscope", "solve", game.name, "--json"]
    printed = subprocess.check_output([*command, "--positions", tmp_path / "lines.txt"])
    expected = [entry["value"] for entry in json.loads(printed)["positions"]]
    from_file = plyscope.solve_positions(game, tmp_path / "lines.txt")
    assert expected[0] == 0 and len(set(expected)) > 1
    assert from_file.to_pandas().line.tolist() == list(range(1, len(lines) + 1))
    for moves, value, entry in zip(lines, expected, from_file.positions, strict=True):
        answers = [
            entry,
            plyscope.solve(game, moves=moves),
            plyscope.analyze(game, moves=moves.split()),
            solver.solve(moves=moves),
            plyscope.prove(game, tmp_path / "proof", moves=moves),
            plyscope.verify(tmp_path / "proof"),
            plyscope.explore(game, moves=moves),
        ]
        assert [answer.value for answer in answers] == [value] * len(answers)


ENDLESS = {
    "analyze": (["othello:8x8"], {}),
    "census": (["dobutsu"], {}),
    "cgt": (["cram:9x9"], {"ask": "nim-value"}),
    "check": (["amazons"], {"games": 10**9}),
    "compare": ([["chu"]], {"games": 10**6}),
    "draw": (["othello:8x8"], {}),
    "explore": (["connect-four:4x5"], {"max_positions": 2_000_000}),
    "grade": (["connect-four", "depth=2"], {"positions": 10**6}),
    "learn": (["chu"], {"games": 100_000}),
    "owners": (["voronoi:15x15,rounds=8"], {"play_out": True}),
    "perft": (["amazons", 6], {}),
    "playouts": (["chu"], {"games": 10**12}),
    "prove": (["hex:11x11", "proof"], {}),
    "report": (["amazons"], {"effort": 100_000}),
    "reproduce": ([], {"profile": "full", "out": "results"}),
    "sample": (["connect-four"], {"positions": 10**5}),
    "selfplay": (["hex:11x11"], {"player": "playouts=50000000"}),
    "solve": (["hex:11x11"], {}),
    "solve_positions": (["hex:11x11", "lines.txt"], {}),
    "solve_strongly": (["connect-four"], {"max_positions": 10**9}),
    "study": (["study.toml"], {}),
}
# The work of these is as long as their input.
QUICK = {"cache", "measure", "verify"}


def test_no_function_is_left_out():
    functions = [name for name in plyscope.__all__ if inspect.isfunction(getattr(plyscope, name))]
    taking = {
        n for n in functions if "options" in inspect.signature(getattr(plyscope, n)).parameters
    }
    assert taking - {"from_networkx"} == ENDLESS.keys() | QUICK


@pytest.mark.filterwarnings("ignore::plyscope.PlyscopeWarning")
@pytest.mark.parametrize("name", ENDLESS)
def test_every_function_stops_at_its_timeout(name, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "lines.txt").write_text("a1\n")
    (tmp_path / "study.toml").write_text("game = 'hex:{n}x11'\nparameters.n = 11")
    arguments, keywords = ENDLESS[name]
    try:
        answer = getattr(plyscope, name)(*arguments, **keywords, timeout=0.2)
    except plyscope.StoppedError:
        return
    assert getattr(answer, "value", None) is None
    assert getattr(answer, "stopped", True)


def test_a_comma_in_a_name_divides_no_move():
    class Pairs(plyscope.Rules):
        def start(self):
            return ()

        def to_move(self, position):
            return len(position) % 2

        def moves(self, position):
            return [move for move in ["1", "1,2", "x(0,0)", "(0, 2)"] if move not in position]

        def play(self, position, move):
            return (*position, move)

        def score(self, position):
            return 0 if len(position) == 4 else None

    game, moves = plyscope.open(Pairs()), ("1,2", "(0, 2)", "x(0,0)")
    for typed in (moves, " ".join(moves), ", ".join(moves)):
        assert game.position(moves=typed).state == moves
