"""The explorer's page in headless Chromium, for tests to play on."""

import json
import os
import shutil
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path
from typing import Any

from selenium import webdriver
from selenium.webdriver.chrome.service import Service
from selenium.webdriver.common.by import By
from selenium.webdriver.remote.webelement import WebElement

QUIET_FLAGS = [
    "--headless",
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
]


def program(name: str) -> str:
    path = shutil.which(name)
    if path is None:
        sys.exit(f"{name} is not on the PATH")
    return os.path.abspath(path)


def number(text: str) -> int:
    return int(text.replace("\N{MINUS SIGN}", "-"))


class Page(unittest.TestCase):
    screen = (1200, 900)
    binary: str
    folder: Path
    browser: webdriver.Chrome

    @classmethod
    def setUpClass(cls) -> None:
        cls.folder = Path(tempfile.mkdtemp())
        cls.addClassCleanup(shutil.rmtree, cls.folder)
        options = webdriver.ChromeOptions()
        options.binary_location = program("chromium")
        options.set_capability("goog:loggingPrefs", {"browser": "SEVERE"})
        # Chromium will not start its sandbox as root.
        is_root = hasattr(os, "geteuid") and os.geteuid() == 0
        for flag in QUIET_FLAGS + ["--no-sandbox"] * is_root:
            options.add_argument(flag)
        cls.browser = webdriver.Chrome(service=Service(program("chromedriver")), options=options)
        cls.addClassCleanup(cls.browser.quit)
        width, height = cls.screen
        metrics = {"width": width, "height": height, "deviceScaleFactor": 1, "mobile": width < 600}
        cls.browser.execute_cdp_cmd("Emulation.setDeviceMetricsOverride", metrics)

    def tearDown(self) -> None:
        self.assertEqual(self.browser.get_log("browser"), [])

    def plyscope(self, *arguments: str) -> Any:
        command = [self.binary, *arguments, "--json"]
        return json.loads(subprocess.check_output(command, cwd=self.folder))

    def explore(self, game: str, *options: str) -> None:
        self.game = game
        self.plyscope("explore", game, *options, "--out", "page.html")
        self.browser.get((self.folder / "page.html").as_uri())
        self.assertLessEqual(self.script("document.documentElement.scrollWidth"), self.screen[0])

    def script(self, expression: str) -> Any:
        return self.browser.execute_script(
            "const all = (selector) => [...document.querySelectorAll(selector)]; "
            f"return {expression}"
        )

    def marked(self, name: str) -> set[str]:
        return set(self.script(f"all('#board .{name}').map((place) => place.dataset.name)"))

    def place(self, name: str) -> WebElement:
        return self.browser.find_element(By.CSS_SELECTOR, f'#board [data-name="{name}"]')

    def text(self, element_id: str) -> str:
        return str(self.browser.find_element(By.ID, element_id).text)

    def press(self, *keys: str) -> None:
        webdriver.ActionChains(self.browser).send_keys(*keys).perform()

    def shown(self, selector: str) -> dict[str, list[str]]:
        """The texts on each element that stands for a move."""
        pairs = self.browser.execute_script(
            "return [...document.querySelectorAll(arguments[0])].map((move) => "
            "[move.dataset.move, [...move.children].map((part) => part.textContent)])",
            selector + "[data-move]",
        )
        return {name: [text for text in texts if text] for name, texts in pairs}

    def check_values(self) -> list[str]:
        """Compares the page with `analyze` of the same position, and returns the legal moves."""
        analysis = self.plyscope(
            "analyze", self.game, "--moves", self.text("line"), "--cache-dir", "cache"
        )
        expected = {entry["move"]: entry["value"] for entry in analysis["moves"]}
        listed = {name: texts[1] for name, texts in self.shown("#moves button").items()}
        self.assertEqual({name: number(text.split()[0]) for name, text in listed.items()}, expected)
        on_board = self.shown("#board .place")
        self.assertEqual(set(on_board), set(expected) - {"pass", "swap"})
        for name, texts in on_board.items():
            self.assertEqual(texts[-1].count(listed[name].replace(" ", ", ", 1)), 1)  # The tooltip
            self.assertIn(listed[name].split()[0], " ".join(texts[:-1]))
        if expected:
            value = self.text("status").split("Value ")[1].split(":")[0]
            self.assertEqual(number(value), analysis["value"])
        else:
            self.assertIn("The game is over", self.text("status"))
        return list(expected)

    def click(self, move: str) -> None:
        """Clicks a move on the board, or in the list if it has no place."""
        targets = self.browser.find_elements(By.CSS_SELECTOR, "[data-move]")
        next(each for each in targets if each.get_attribute("data-move") == move).click()
