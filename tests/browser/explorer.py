"""Plays games on the explorer's page in headless Chromium, and checks it against `analyze`.

Usage: python3 tests/browser/explorer.py PLYSCOPE

Needs `chromium` and `chromedriver` on the PATH, and Selenium (on Debian: chromium,
chromium-driver and python3-selenium).
"""

import random
import shlex
import sys
import unittest

import maps
import rules_files
from page import Page, program
from selenium import webdriver
from selenium.webdriver.common.by import By
from selenium.webdriver.common.keys import Keys

EMPTY = "rgb(250, 247, 240)"


class Desktop(rules_files.Tests, maps.Tests):
    def test_clicking_through_games_shows_the_values_of_analyze(self) -> None:
        choice = random.Random(1)
        games = ["tic-tac-toe", "hex:3x3,swap,misere", "othello:4x4", "kalah:3x2"]
        for game in [*games, "voronoi:cycle=7,rounds=2"]:
            with self.subTest(game):
                self.explore(game)
                played = []
                while moves := self.check_values():
                    played.append("swap" if "swap" in moves else choice.choice(moves))
                    self.click(played[-1])
                    self.assertEqual(self.text("line"), " ".join(played))
                self.assertGreater(len(played), 3)

    def test_best_play_ends_when_and_as_the_page_says(self) -> None:
        self.explore("othello:4x4")
        self.assertEqual(
            self.text("status"), "X to move. Value \N{MINUS SIGN}10: O wins by 10 in 10 plies."
        )
        self.press("b" * 9)
        self.assertIn("in 1 ply", self.text("status"))
        self.press("b")
        self.assertEqual(self.text("status"), "The game is over (neither can move): O wins by 10.")

    def test_the_keyboard_alone_plays_undoes_and_redoes(self) -> None:
        self.explore("hex:3x3")
        self.press(Keys.TAB, Keys.ARROW_RIGHT, Keys.ARROW_DOWN, Keys.ENTER)
        self.assertEqual(self.text("line"), "b2")
        # The second Enter is on a stone, and plays nothing.
        self.press(Keys.ENTER, Keys.ARROW_UP, Keys.ARROW_LEFT, Keys.ARROW_LEFT, Keys.SPACE)
        for key, line in [("", "b2 a1"), ("u", "b2"), ("r", "b2 a1"), ("s", ""), ("u", "")]:
            self.press(key)
            self.assertEqual(self.text("line"), line)
            self.check_values()

    def test_undo_stops_at_the_position_that_the_page_starts_from(self) -> None:
        self.explore("tic-tac-toe", "--moves", "b2 a1")
        self.click("c3")
        for _ in range(2):
            self.browser.find_element(By.ID, "undo").click()
            self.assertEqual(self.text("line"), "b2 a1")
        self.assertEqual(len(self.check_values()), 7)

    def test_hidden_values_leave_no_hint(self) -> None:
        self.explore("hex:2x2")
        self.press("h")
        self.assertEqual(self.text("status"), "X to move.")
        self.assertEqual(self.text("moves").split(), ["a1", "b1", "a2", "b2"])
        self.assertEqual(self.browser.find_elements(By.CSS_SELECTOR, ".best[data-move]"), [])

    def test_names_stay_text(self) -> None:
        names = ["<b>", "</script><i>", "=1+1", "New York", "東京"]
        edges = "".join(f"{one},{other}\n" for one, other in zip(names, names[1:], strict=False))
        (self.folder / "towns.csv").write_text("from,to\n" + edges, encoding="utf-8")
        self.explore("voronoi:graph=towns.csv,rounds=2")
        self.assertEqual(self.check_values(), names)
        for name in names[:4]:
            self.click(name)
            self.check_values()
        self.assertEqual(self.text("line"), '<b> </script><i> =1+1 "New York"')

    def test_it_says_which_colour_and_edges_are_whose(self) -> None:
        self.explore("hex:2x2")
        sides = self.script("all('#sides span').map((side) => side.textContent)")
        self.assertEqual(
            sides, ["X (black) joins top and bottom", "O (white) joins left and right"]
        )
        edges = self.script(
            "all('#board [data-owner]').map((edge) => [edge.dataset.owner, "
            "edge.getAttribute('stroke'), edge.getBBox().width > edge.getBBox().height])"
        )
        black, white = self.script("all('#sides .token').map((own) => own.getAttribute('fill'))")
        self.assertEqual(sorted(edges), [["0", black, True]] * 2 + [["1", white, False]] * 2)

    def test_the_last_move_and_the_winning_line_are_marked(self) -> None:
        for game, opening, last, line in [
            ("tic-tac-toe", "b2 a1 c1 a2", "a3", {"a3", "b2", "c1"}),
            ("hex:3x3", "b2 a1 c3 a2 b1 c2", "a3", {"b1", "b2", "a3"}),
        ]:
            self.explore(game, "--moves", opening)
            self.assertEqual(self.marked("last"), {opening.split()[-1]})
            self.assertEqual(self.marked("decisive"), set())
            self.click(last)
            self.assertEqual((self.marked("last"), self.marked("decisive")), ({last}, line))

    def test_passes_swaps_extra_turns_and_captures_are_announced(self) -> None:
        for game, position, move, event in [
            ("hex:2x2,swap", ["--moves", "a1"], "swap", "O swaps, and takes over the opening."),
            ("kalah:3x2", [], "2", "X plays 2. Extra turn: X moves again."),
            (
                "kalah:3x2",
                ["--position", "1,0,1,0/1,4,1,0"],
                "1",
                "X plays 1 and captures, which adds 5 to the store.",
            ),
            (
                "kalah:3x2",
                ["--position", "0,0,1,0/2,0,3,0"],
                "3",
                "X plays 3 and ends the game, which sweeps the last 5 into the other store.",
            ),
            ("othello:4x4", ["--moves", "b1"], "a1", "O plays a1 and turns over 1 piece."),
            ("othello:4x4", ["--position", "OX-------------- X"], "pass", "X passes."),
        ]:
            self.explore(game, *position)
            self.assertEqual("must pass" in self.text("status"), move == "pass")
            self.click(move)
            self.assertEqual(self.text("event"), event)

    def test_after_a_swap_each_player_has_the_others_pieces(self) -> None:
        self.explore("mnk:2x3,k=3,swap", "--moves", "a1")
        self.click("swap")
        sides = self.script("all('#sides span').map((side) => side.textContent)")
        self.assertEqual(sides, ["Player 1 is O (noughts)", "Player 2 is X (crosses)"])
        self.assertEqual(self.text("event"), "Player 2 swaps, and takes over the opening.")
        self.assertTrue(self.text("status").startswith("Player 1 to move."))
        self.assertEqual(self.text("notes"), "")

    def test_a_move_of_several_places_is_played_by_clicking_each(self) -> None:
        (self.folder / "chick.toml").write_text('inherits = "dobutsu"\nsetup = "1l1/3/1C1/1L1"\n')
        self.explore("shogi:variant=chick.toml")
        self.place("2d").click()
        self.assertEqual((self.marked("picked"), self.text("line")), ({"2d"}, ""))
        self.assertEqual(set(self.shown("#moves button")), {"2d3c", "2d1c", "2d3d", "2d1d"})
        for name in ["2c", "2b", "2a", "2b"]:  # Another piece is picked in place of the lion.
            self.place(name).click()
        self.assertEqual(self.text("event"), "Gote plays 2a2b and captures the chick.")
        self.assertEqual((self.marked("last"), self.text("notes")), ({"2a", "2b"}, "Gote holds c"))

    def test_a_domino_is_laid_from_either_end(self) -> None:
        lines = set()
        for ends in [("a1", "b1"), ("b1", "a1")]:
            self.explore("cram:2x3")
            for name in ends:
                self.place(name).click()
            self.assertEqual(self.marked("last"), set(ends))
            lines.add(self.text("line"))
        self.assertEqual(len(lines), 1)

    def test_every_colour_on_the_board_is_in_the_key(self) -> None:
        for game in ["kalah:3x2", "voronoi:cycle=7,rounds=2", "hex:2x2"]:
            self.explore(game)
            for key in "bbhb":
                self.press(key)
                colours = self.script(
                    "[all('#board .ground').map((at) => getComputedStyle(at).fill), "
                    "all('#moves button[style*=rgb]').map((at) => at.style.backgroundColor), "
                    "all('#board :is(.territory, .last .mark, .best .ring)')"
                    ".map((at) => getComputedStyle(at).stroke)].flat()"
                )
                keyed = self.script(
                    "all('#key i').flatMap(({style}) => [style.backgroundColor, style.borderColor])"
                )
                self.assertLessEqual(set(colours), {*keyed, EMPTY}, game)

    def test_the_command_to_copy_reaches_the_same_position(self) -> None:
        self.explore("tic-tac-toe", "--position", "----X---O X", "--moves", "a1")
        self.click("c1")
        analysis = self.plyscope(*shlex.split(self.text("command"))[1:])
        self.assertEqual(analysis["position"], "X-O-X---O X")

    def test_a_reload_keeps_the_game(self) -> None:
        self.explore("hex:3x3")
        self.click("b2")
        self.click("a1")
        self.press("h")
        self.browser.refresh()
        self.assertEqual((self.text("line"), self.text("status")), ("b2 a1", "X to move."))
        self.press("u")
        self.assertEqual(self.text("line"), "b2")

    def test_a_double_click_plays_once(self) -> None:
        for target in ["#moves button", '#board [data-move="1"]']:
            self.explore("kalah:3x2")
            element = self.browser.find_element(By.CSS_SELECTOR, target)
            webdriver.ActionChains(self.browser).double_click(element).perform()
            self.assertEqual(len(self.text("line").split()), 1)


class Phone(Desktop):
    screen = (390, 844)


if __name__ == "__main__":
    if len(sys.argv) < 2:
        sys.exit(__doc__)
    Page.binary = program(sys.argv.pop(1))
    unittest.main()
