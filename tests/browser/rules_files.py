"""Games from rules files in the explorer."""

from pathlib import Path

from page import Page
from selenium.webdriver.common.by import By

EXAMPLES = Path(__file__).resolve().parents[2] / "examples" / "rules"
SHUFFLE = ["a3-b3", "c1-b1", "b3-a3", "b1-c1"]


class Tests(Page):
    def radius(self, name: str, part: str) -> float:
        shape = self.place(name).find_element(By.CSS_SELECTOR, part)
        return (
            float(shape.get_attribute("r") or 0)
            + float(shape.get_attribute("stroke-width") or 0) / 2
        )

    def test_stones_on_a_graph_leave_its_colours_and_marks_in_view(self) -> None:
        self.explore("three-mens-morris", "--moves", "b2 a1 c2 a2 a3 c1")
        self.assertNotIn("rgb(250, 247, 240)", self.fill("a3"))
        self.place("a3").click()
        self.assertEqual(self.marked("picked"), {"a3"})
        for mark in [".ground", ".mark", ".ring"]:
            self.assertGreater(self.radius("a3", mark), self.radius("a3", ".token") + 1.5)

    def fill(self, name: str) -> str:
        return str(self.place(name).find_element(By.CSS_SELECTOR, ".ground").get_attribute("fill"))

    def test_with_values_hidden_a_piece_that_can_be_taken_is_marked(self) -> None:
        self.explore("clobber:2x3")
        self.press("h")
        first = self.script("all('#board .target').map((at) => at.parentNode.dataset.name)")[0]
        self.place(first).click()
        targets = self.script("all('#board .target').map((at) => at.parentNode.dataset.name)")
        self.assertEqual({f"{first}-{name}" for name in targets}, set(self.shown("#moves button")))

    def test_it_gives_the_summary_the_edges_and_the_ending(self) -> None:
        self.explore(f"{EXAMPLES / 'hex.toml'}:2x2", "--moves", "a1 b1")
        self.assertTrue(self.text("summary").startswith("The first player joins top and bottom"))
        self.assertIn("O (white) joins left and right", self.text("sides"))
        self.assertEqual(self.script("all('#board [data-owner]').length"), 4)
        self.click("a2")
        self.assertEqual(self.text("status"), "The game is over (chain): X wins.")

    def test_dominoes_are_whole(self) -> None:
        self.explore("cram:2x3", "--moves", "a1-a2")
        for name in ["b1", "c1"]:
            self.place(name).click()
        boxes = self.script("all('#board .tile').map((at) => at.getBBox())")[::2]
        self.assertEqual([box["width"] > box["height"] for box in boxes], [False, True])
        self.press("u")
        self.assertEqual(self.script("all('#board .tile').length"), 2)

    def test_each_pick_of_amazons_says_what_it_is_for(self) -> None:
        self.explore("amazons:4x4", "--position", "X--@--@@@@@-@@-O X")
        for prompt, name in [
            ("the piece to move", "a1"),
            ("where it goes", "b1"),
            ("where the arrow goes", "a1"),
        ]:
            self.assertEqual(self.text("prompt"), f"Pick {prompt}.")
            self.place(name).click()
        self.assertEqual(self.text("line"), "a1-b1-a1")

    def test_a_click_anywhere_in_a_column_drops_a_disc(self) -> None:
        self.explore("connect-four:3x3,k=3")
        self.assertNotIn("a", self.script("all('#board .name').map((at) => at.textContent)"))
        for name in ["b1", "b3", "b2", "b2", "c2"]:  # The fourth click is on a full column.
            self.place(name).click()
        self.assertEqual(self.text("line"), "2 2 2 3")

    def test_swap_and_pass_are_on_the_first_screen(self) -> None:
        for game, start, move in [
            ("y:3,swap", ["--moves", "a1"], "swap"),
            ("othello:4x4", ["--position", "OX-------------- X"], "pass"),
        ]:
            self.explore(game, *start)
            button = self.browser.find_element(By.CSS_SELECTOR, f'#placeless [data-move="{move}"]')
            self.assertLess(button.rect["y"] + button.rect["height"], 0.6 * self.screen[1])
            button.click()
            self.assertTrue(self.text("line").endswith(move))

    def test_repetition_ends_the_game_as_the_rules_say(self) -> None:
        self.explore("three-mens-morris", "--moves", "b2 a1 c2 a2 a3 c1 " + " ".join(SHUFFLE[:2]))
        for move in SHUFFLE[2:] + SHUFFLE:
            self.assertNotIn("over", self.text("status"))
            last = self.shown("#moves button")[move]
            self.click(move)
        self.assertEqual(last, [SHUFFLE[-1], "ends by repetition"])
        self.assertEqual(self.text("status"), "The game is over: this position has stood 3 times.")
        self.assertTrue(self.plyscope("solve", self.game, "--moves", self.text("line"))["finished"])
