"""Runs a command in tmux and turns its screen into a picture."""

import subprocess
import time
from functools import cache
from pathlib import Path

from PIL import Image, ImageDraw, ImageFont
from rich.cells import cell_len
from rich.color import Color
from rich.console import Console
from rich.style import Style
from rich.text import Text

Rgb = tuple[int, int, int]

CELL = (9, 18)
MARGIN = 10
# The background, the foreground, and the terminal's red, green, yellow, blue, magenta and cyan.
DARK = "1e2127 d5d9e0 e8737c 98c379 e5c07b 61afef c678dd 56b6c2"
LIGHT = "fdfdfd 24292f cf222e 1a7f37 9a6700 0969da 8250df 1b7c83"


@cache
def font(bold: bool, wide: bool) -> ImageFont.FreeTypeFont:
    name = "NotoSansCJK-Regular.ttc" if wide else "DejaVuSansMono-Bold.ttf" if bold else "DejaVuSansMono.ttf"
    return ImageFont.truetype(name, 15)


def colours(style: Style, palette: list[Rgb]) -> tuple[Rgb, Rgb]:
    def pick(colour: Color | None, usual: Rgb) -> Rgb:
        number = colour.number if colour else None
        return palette[number % 8 + 1] if number is not None and 1 <= number % 8 <= 6 else usual

    ink, paper = pick(style.color, palette[1]), pick(style.bgcolor, palette[0])
    if style.dim:
        red, green, blue = ((a * 3 + b * 2) // 5 for a, b in zip(ink, paper))
        ink = (red, green, blue)
    return (paper, ink) if style.reverse else (ink, paper)


class Terminal:
    """One tmux session, on a server of its own."""

    def __init__(self, name: str) -> None:
        self.name = name

    def tmux(self, *words: str) -> str:
        command = ["tmux", "-u", "-L", self.name, "-f", "/dev/null", *words]
        return subprocess.run(command, capture_output=True, text=True, check=False).stdout

    def start(self, command: str, folder: Path, columns: int, rows: int) -> None:
        self.stop()
        self.tmux("new-session", "-d", "-x", str(columns), "-y", str(rows), "-c", str(folder), command)
        self.settle()

    def stop(self) -> None:
        self.tmux("kill-server")
        time.sleep(0.1)

    def press(self, *keys: str) -> None:
        for key in keys:
            self.tmux("send-keys", key)
            time.sleep(0.05)
        self.settle()

    def settle(self) -> None:
        """Waits until the screen has something on it and has stopped changing."""
        before = ""
        for _ in range(40):
            time.sleep(0.3)
            if (now := self.tmux("capture-pane", "-p", "-e")).strip() and now == before:
                return
            before = now

    def picture(self, theme: str = DARK) -> Image.Image:
        palette: list[Rgb] = [(int(c[:2], 16), int(c[2:4], 16), int(c[4:], 16)) for c in theme.split()]
        columns, rows = map(int, self.tmux("display", "-p", "#{pane_width} #{pane_height}").split())
        image = Image.new("RGB", (columns * CELL[0] + 2 * MARGIN, rows * CELL[1] + 2 * MARGIN), palette[0])
        draw, console = ImageDraw.Draw(image), Console()
        for row, line in enumerate(Text.from_ansi(self.tmux("capture-pane", "-p", "-e", "-N")).split("\n")):
            x, y = MARGIN, MARGIN + row * CELL[1]
            for segment in line.render(console):
                style = segment.style or Style()
                ink, paper = colours(style, palette)
                for character in segment.text:
                    width = cell_len(character) * CELL[0]
                    if width and paper != palette[0]:
                        draw.rectangle((x, y, x + width - 1, y + CELL[1] - 1), fill=paper)
                    # The bold face lacks some symbols.
                    bold = bool(style.bold) and character < "\u2190"
                    draw.text((x, y + 14), character, fill=ink, font=font(bold, width > CELL[0]), anchor="ls")
                    for is_drawn, offset in ((style.underline, 16), (style.strike, 9)):
                        if is_drawn:
                            draw.line((x, y + offset, x + width, y + offset), fill=ink)
                    x += width
        return image
