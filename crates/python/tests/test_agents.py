"""Python functions as players, their grades, and arrays to train on."""

import pickle

import plyscope
import pytest
from nim import Nim


def first(position):
    return position.legal_moves[0]


def test_a_grade_agrees_with_a_plain_minimax():
    values = {}

    def value(position):
        if position not in values:
            after = [-value(position.play(move)) for move in position.legal_moves]
            values[position] = max(after, default=position.score)
        return values[position]

    game = plyscope.open("hex:2x3")
    value(game.start)
    losses = [own + values[at.play(first(at))] for at, own in values.items() if not at.is_over]
    found = plyscope.grade(game, first)
    assert (len(found.moves), found.sampled) == (len(losses), False)
    assert found.optimal_share == pytest.approx(losses.count(0) / len(losses))
    assert 0 < found.mean_loss == pytest.approx(sum(losses) / len(losses))
    assert len(plyscope.grade(game, first, positions=[game.start]).moves) == 1


def test_a_large_game_is_sampled():
    found = plyscope.grade("connect-four", first, positions=10, from_ply=30)
    low, high = found.optimal_share_interval
    assert found.sampled and len(found.moves) == 10 and low < high


@pytest.mark.parametrize("spec", ["hex:2x3", "kalah:2x2", Nim((2, 3))], ids=str)
def test_an_agent_that_reads_the_arrays_is_perfect(spec):
    data = pickle.loads(pickle.dumps(plyscope.solve_strongly(spec)))

    def reader(position):
        return data.moves[data.best_moves[data.index(position)].argmax()]

    assert plyscope.grade(spec, reader).optimal_share == 1
    assert data.values[0] == plyscope.solve(spec).value
    assert len(data.positions) == len(data.to_pandas()) == len(data)
    assert data.positions.shape[1] > 2 and not (data.best_moves & ~data.legal).any()


def test_a_function_plays_and_is_never_given_anothers_games():
    def named_alike(index):
        return lambda position: position.legal_moves[index]

    ends = [plyscope.compare(["mnk:1x4,k=3"], games=2, player=named_alike(0)) for _ in range(2)]
    assert ends[0].games == ends[1].games
    lengths = [
        plyscope.compare(["tic-tac-toe"], games=2, player=own).games[0]["D"]
        for own in (
            named_alike(0),
            lambda position: position.legal_moves[len(position.legal_moves) // 2],
        )
    ]
    assert lengths == [7, 8]
    found = plyscope.selfplay("tic-tac-toe", games=4, player=first, challenger="perfect", out="run")
    assert found.player == "first" and found.challenger_gain > 0
    with pytest.raises(plyscope.InputError, match="may have changed"):
        plyscope.selfplay("tic-tac-toe", games=4, player=first, challenger="perfect", out="run")


def test_an_agent_may_ask_questions_itself():
    solver = plyscope.Solver("hex:2x2")
    assert plyscope.grade("hex:2x2", lambda at: solver.solve(at).best_move).mean_loss == 0


def test_an_agents_faults_come_back():
    with pytest.raises(ZeroDivisionError):
        plyscope.selfplay("hex:3x3", player=lambda position: 1 / 0)
    with pytest.raises(plyscope.InputError, match="player <lambda>: `None` is"):
        plyscope.grade("hex:2x2", lambda position: None)


def test_probabilities_are_graded_by_their_mean():
    def even(position):
        return [1 / len(position.legal_moves)] * len(position.legal_moves)

    def first_or_last(position):
        return {position.legal_moves[-1]: 0.25} | {position.legal_moves[0]: 0.75}

    found = plyscope.grade("tic-tac-toe", even)
    assert found.optimal_share == pytest.approx(found.random_optimal_share)
    assert found.contested_optimal_share < found.optimal_share
    mixed = plyscope.grade("tic-tac-toe", first_or_last, positions=["XX-OO---- X"]).moves[0]
    assert (mixed.move, mixed.loss, mixed.optimal_chance) == ("c1", 0, 0.75)
    for wrong in ([1.0], {"a1": -1.0}, {"a1": 0.0}):
        with pytest.raises(plyscope.InputError):
            plyscope.grade("tic-tac-toe", lambda _, wrong=wrong: wrong, positions=["--------- X"])


def test_a_sample_is_labelled_as_the_solver_has_it():
    data = plyscope.sample("connect-four", positions=12, from_ply=24)
    assert data.positions.shape == (12, 42) and len(set(data.texts)) == 12
    for row, text in enumerate(data.texts):
        found = plyscope.analyze("connect-four", position=text)
        best = {entry.move for entry in found.moves if entry.value == found.value}
        assert data.values[row] == found.value
        assert {data.moves[at] for at in data.best_moves[row].nonzero()[0]} == best
