"""Estimates, reports and learnt evaluations."""

import plyscope
import pytest


def test_an_estimate_is_never_a_value():
    how = {"estimate": True, "solve_time": 0, "games": 4, "player": "effort=5"}
    found = plyscope.analyze("hex:4x4", **how)
    assert found.value is None and found.estimated_by == "effort=5"
    assert all(move.value is None and move.estimate["games"] == 4 for move in found.moves)
    assert "marks an estimate" in plyscope.draw("hex:4x4", **how)._repr_svg_()
    with pytest.raises(plyscope.InputError, match="estimate=True"):
        plyscope.analyze("hex:2x2", games=4)


def test_a_report_has_its_findings_and_its_page():
    report = plyscope.report(["hex:2x2", "hex:2x2,swap"], effort=4, plays=10)
    assert "Exact: the value for the first player goes from 1 to -1." in report.findings
    assert report.file is None and "<svg" in report.page


def test_a_learnt_evaluation_serves_a_player(tmp_path):
    learnt = plyscope.learn("hex:3x3", games=50, match_games=4, out=tmp_path / "Hex.json")
    assert (learnt.games, learnt.figure) == (50, None)
    played = plyscope.selfplay("hex:3x3", games=2, player=f"evaluation={learnt.file}")
    assert "evaluation=" in played.player
