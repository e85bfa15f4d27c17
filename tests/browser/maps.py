"""Maps in the explorer: their names, their values and their zoom."""

import itertools
import math

from page import Page
from selenium.webdriver.common.by import By

Box = dict[str, float]
TOWNS = ["Ely", "Market Rasen", "Wolverhampton"]
# Nine boroughs close together, and three towns far away.
CLUSTER = [(f"Borough {at + 1}", 50 + at % 3 * 2.5, 50 + at // 3 * 2.5) for at in range(9)]
CLUSTER += [("Far West", 0, 30), ("Northport", 60, 100), ("Southend", 100, 0)]


def gap(a: Box, b: Box) -> float:
    across = max(a["left"], b["left"]) - min(a["right"], b["right"])
    down = max(a["top"], b["top"]) - min(a["bottom"], b["bottom"])
    return max(across, down)


def distance(box: Box, disc: Box) -> float:
    x, y = disc["x"] + disc["width"] / 2, disc["y"] + disc["height"] / 2
    across, down = (
        max(box["left"] - x, x - box["right"], 0),
        max(box["top"] - y, y - box["bottom"], 0),
    )
    return math.hypot(across, down) - disc["width"] / 2


class Tests(Page):
    def check_names(self) -> set[str]:
        """Checks that each name shown is legible and plainly its own place's, and returns them."""
        board, scale, texts, discs = self.script(
            "[all('#board')[0].getBoundingClientRect(), all('#board')[0].getScreenCTM().a, "
            "all('#board [data-label] text').map((at) => [at.parentNode.dataset.label, "
            "at.getBoundingClientRect(), !!at.parentNode.querySelector('.leader')]), "
            "all('#board .ground').map((at) => [at.parentNode.dataset.name, "
            "at.getBoundingClientRect()])]"
        )
        self.assertGreaterEqual(7 * scale, 10.9)
        for (one, a, _), (other, b, _) in itertools.combinations(texts, 2):
            self.assertTrue(one == other or gap(a, b) > -1, (one, other))
        for name, box, _ in texts:
            self.assertTrue(board["left"] <= box["left"] and box["right"] <= board["right"], name)
            others = [distance(box, disc) for place, disc in discs if place != name]
            self.assertGreater(min(others), 2.5 * scale, name)
        return {name for name, _, _ in texts}

    def zoom_until_all_are_named(self, names: list[str]) -> None:
        scroller = self.script("all('#scroller').map((at) => [at.scrollWidth, at.scrollHeight])[0]")
        self.assertTrue(scroller[0] <= self.screen[0] and scroller[1] < 0.7 * self.screen[1])
        while missing := set(names) - self.check_names():
            self.assertTrue(self.text("unnamed").startswith(f"{len(missing)} name"))
            closer = self.browser.find_element(By.ID, "closer")
            self.assertEqual(closer.get_attribute("aria-disabled"), "false", missing)
            closer.click()

    def test_names_on_a_map_are_whole_legible_and_apart(self) -> None:
        names = [f"{town} {number}" for number in range(6) for town in TOWNS]
        roads = [
            f"{name},{names[(at + step) % 18]}\n"
            for at, name in enumerate(names)
            for step in (1, 4)
        ]
        (self.folder / "roads.csv").write_text("from,to\n" + "".join(roads))
        self.explore("voronoi:graph=roads.csv,rounds=1")
        self.zoom_until_all_are_named(names)
        self.assertCountEqual(self.script("all('#board .name').map((at) => at.textContent)"), names)

    def test_a_cluster_fits_the_screen_and_zooms_with_its_large_values(self) -> None:
        rows = [f"{name},{x},{y},{81234 * (at + 3)}\n" for at, (name, x, y) in enumerate(CLUSTER)]
        (self.folder / "cluster.csv").write_text("name,x,y,population\n" + "".join(rows))
        self.explore("voronoi:graph=cluster.csv,coordinates=plane,rounds=1")
        self.zoom_until_all_are_named([name for name, _, _ in CLUSTER])
        listed = {name: texts[1].split()[0] for name, texts in self.shown("#moves button").items()}
        values = "all('#board .value').map((at) => [at.parentNode.dataset.label, at.textContent])"
        self.assertEqual(dict(self.script(values)), listed)
        self.place("Borough 5").click()
        self.assertEqual(self.text("line"), '"Borough 5"')
