"""OpenSpiel's games against ours."""

import pickle
import random

import plyscope
import pyspiel
import pytest
from plyscope._openspiel import WHOLE_TEXTS, OpenSpiel

SHARED = {
    "tic_tac_toe": "tic-tac-toe",
    "misere(game=tic_tac_toe())": "tic-tac-toe:misere",
    "mnk(m=4,n=2,k=3)": "mnk:2x4,k=3",
    "hex(board_size=3)": "hex:3x3",
    "connect_four(rows=3,columns=4,x_in_row=3)": "connect-four:3x4,k=3",
    "clobber(rows=3,columns=4)": "clobber:3x4",
    "breakthrough(rows=6,columns=2)": "breakthrough:6x2",
    "y(board_size=4)": "y:4",
}


@pytest.mark.parametrize("name", SHARED)
def test_values_and_counts_are_ours(name):
    def facts(game):
        found = plyscope.compare([game], games=2, player="random").games[0]
        assert found["positions"] > 100
        exact = {key: found[key] for key in ("value", "positions", "tree_leaves", "tree_nodes")}
        moves = sorted(move.value for move in plyscope.analyze(game).moves)
        return exact, moves, [plyscope.perft(game, depth).nodes for depth in range(1, 6)]

    assert facts(plyscope.from_openspiel(pyspiel.load_game(name))) == facts(SHARED[name])


@pytest.mark.parametrize(
    ("name", "spec"), [("othello", "othello:8x8"), ("mancala", "kalah:6x4,capture=nonempty")]
)
def test_large_games_have_our_counts(name, spec):
    assert plyscope.perft(plyscope.from_openspiel(name), 5).nodes == plyscope.perft(spec, 5).nodes


@pytest.mark.parametrize(("pits", "seeds", "games"), [(6, 4, 1000), (2, 3, 200), (3, 7, 200)])
def test_oware_has_the_same_moves_and_results(pits, seeds, games):
    theirs = pyspiel.load_game(
        "oware", {"num_houses_per_player": pits, "num_seeds_per_house": seeds}
    )
    ours, choose = plyscope.open(f"oware:{pits}x{seeds}"), random.Random(0).choice
    for _ in range(games):
        state, position = theirs.new_initial_state(), ours.start
        while not state.is_terminal():
            assert list(position.legal_moves) == [str(pit + 1) for pit in state.legal_actions()]
            pit = choose(state.legal_actions())
            state.apply_action(pit)
            position = position.play(str(pit + 1))
        # Only the whole line shows a repetition.
        end = plyscope.solve(ours, moves=[str(pit + 1) for pit in state.history()], cache_dir=None)
        assert (end.finished, end.value) == (True, state.returns()[state.move_number() % 2])


@pytest.mark.parametrize("name", sorted(WHOLE_TEXTS))
def test_each_trusted_text_passes_the_test_of_keys(name):
    sizes = {
        "board_size": 3,
        "rows": 6,
        "columns": 3,
        "m": 3,
        "n": 3,
        "k": 3,
        "size": 3,
        "swap": True,
    }
    known = pyspiel.load_game(name).get_type().parameter_specification
    game = pyspiel.load_game(name, {key: size for key, size in sizes.items() if key in known})
    plyscope.check(plyscope.from_openspiel(game, key=OpenSpiel(game, None).key), games=2)


@pytest.mark.parametrize(("name", "first_moves"), [("chess", 20), ("xiangqi", 44)])
def test_chess_and_xiangqi_are_measured_and_not_solved(name, first_moves):
    game = plyscope.from_openspiel(name)
    assert len(game.start.legal_moves) == first_moves
    assert 10 < plyscope.selfplay(game, games=3, player="random").B_with_draws < 50
    with pytest.raises(plyscope.InputError, match="one to one"):
        plyscope.solve(game)


def test_a_key_must_be_one_to_one():
    by_history = plyscope.from_openspiel("hex(board_size=2)", key="history")
    assert plyscope.solve(by_history).value == 1
    with pytest.raises(plyscope.InputError, match="not one to one"):
        plyscope.from_openspiel("tic_tac_toe", key=lambda state: str(state).count("."))


@pytest.mark.parametrize(
    ("name", "cause"),
    [
        ("backgammon", "has chance"),
        ("dark_hex", "has hidden information"),
        ("kuhn_poker", "has chance and hidden information"),
        ("matrix_rps", "simultaneous moves"),
    ],
)
def test_other_kinds_of_game_are_refused_by_name(name, cause):
    with pytest.raises(plyscope.InputError, match=cause):
        plyscope.from_openspiel(name)


def test_an_agent_sees_states_and_may_answer_in_actions():
    game = pickle.loads(pickle.dumps(plyscope.from_openspiel("hex(board_size=2)")))
    assert game == plyscope.from_openspiel("hex(board_size=2)")
    chooser = random.Random(1)
    found = plyscope.grade(game, lambda at: chooser.choice(at.state.legal_actions()))
    assert 0.5 < found.optimal_share < 1
    assert plyscope.solve_strongly(game).positions.shape[1] == len(
        game.start.state.observation_tensor()
    )
