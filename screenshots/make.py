#!/usr/bin/env python3
"""Makes the pictures in this folder again, from the demo project.

    cargo build --release && screenshots/make.py [BINARY]

Needs tmux, Chromium, the DejaVu fonts, and `pip install pillow rich`.
"""

import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from capture import DARK, LIGHT, Terminal
from PIL import Image

HERE = Path(__file__).resolve().parent

# A picture's name, the call, the keys, the size and the colours.
STILLS: list[tuple[str, str, list[str], tuple[int, int], str]] = [
    ("preview", "rate-limits", ["W", "l", "l", "l", "l"], (140, 36), DARK),
    ("topics", "", [], (120, 24), DARK),
    ("triage", "rate-limits", ["x"], (130, 44), DARK),
    ("coverage", "plan holds", ["4", "+"], (130, 38), LIGHT),
    ("walkthrough", "rate-limits", ["W"], (130, 34), DARK),
    ("result", "result holds", ["g", "j"], (170, 42), DARK),
]
# Once round the loop with the demo's scripted author: each frame's keys, and how many milliseconds it shows.
STORY: list[tuple[list[str], int]] = [
    ([], 2000),
    (["Enter"], 2400),
    (["/", "answers 200", "Enter"], 1400),
    (["c", "This should be a 404"], 2000),
    (["Enter", "Y"], 3200),
    (["Enter"], 4000),
    (["f"], 1400),
    (["P"], 2000),
    (["Enter"], 3000),
]


def start(terminal: Terminal, binary: Path, scratch: Path, call: str, size: tuple[int, int]) -> Path:
    """Runs specwalk on a fresh demo project, and returns that project's root."""
    home = Path(tempfile.mkdtemp(dir=scratch))
    subprocess.run([binary, "demo", home / "shelf"], check=True, capture_output=True)
    (home / "specwalk").mkdir(exist_ok=True)
    (home / "specwalk/config.toml").write_text('name = "Reviewer"\n')
    command = f"env -u NO_COLOR LANG=C.UTF-8 XDG_CONFIG_HOME='{home}' XDG_STATE_HOME='{home}' '{binary}' {call}"
    terminal.start(command, home / "shelf", *size)
    return home / "shelf"


def compact(image: Image.Image) -> Image.Image:
    return image.convert("RGB").quantize(256, method=Image.Quantize.MAXCOVERAGE, dither=Image.Dither.NONE)


def photograph(page: Path, scratch: Path) -> Image.Image:
    browser = next(filter(None, map(shutil.which, ["chromium", "chromium-browser", "google-chrome"])))
    flags = ["--headless", "--disable-gpu", "--disable-quic", "--no-first-run", "--disable-background-networking"]
    flags += ["--disable-component-update", "--disable-sync", "--hide-scrollbars", "--window-size=1100,1500"]
    flags += [f"--user-data-dir={scratch}/browser", f"--screenshot={scratch}/page.png"]
    # Chromium refuses to start as root with its sandbox on.
    flags += ["--no-sandbox"] if os.geteuid() == 0 else []
    subprocess.run([browser, *flags, page.as_uri()], check=True, capture_output=True)
    return Image.open(scratch / "page.png")


def main(binary: Path, scratch: Path, terminal: Terminal) -> None:
    for name, call, keys, size, theme in STILLS:
        start(terminal, binary, scratch, call, size)
        terminal.press(*keys)
        compact(terminal.picture(theme)).save(HERE / f"{name}.png", optimize=True)

    start(terminal, binary, scratch, "demo", (120, 34))
    frames: list[Image.Image] = []
    for keys, _ in STORY:
        terminal.press(*keys)
        frames.append(compact(terminal.picture()))
    frames[0].save(HERE / "review.gif", save_all=True, append_images=frames[1:], duration=[ms for _, ms in STORY], loop=0)

    root = start(terminal, binary, scratch, "rate-limits", (120, 34))
    terminal.press("x", "x", "m", "Task 4 has to come first", "Enter", "C-s")
    report = root / "docs/superpowers/reports/rate-limits-results.html"
    compact(photograph(report, scratch)).save(HERE / "report.png", optimize=True)


if __name__ == "__main__":
    session = Terminal("specwalk-screenshots")
    with tempfile.TemporaryDirectory() as folder:
        try:
            main(Path(sys.argv[1] if sys.argv[1:] else HERE / "../target/release/specwalk").resolve(), Path(folder), session)
        finally:
            session.stop()
