"""Pictures of every slide of some decks, 30 to a sheet, with the answers shown.

PYTHONPATH=tests python -m support.contact_sheets OUTPUT_FOLDER DECK.html...
"""

import io
import sys
from pathlib import Path

from PIL import Image

from support.browser import chromium, new_page

COLUMNS, ROWS, WIDTH, HEIGHT, GAP = 5, 6, 400, 225, 4


def pictures(page, deck):
    page.goto(deck.resolve().as_uri())
    page.wait_for_function("() => Reveal.isReady()")
    page.add_style_tag(content=".reveal .fragment { transition: none }")
    for number in range(page.locator(".slides > section").count()):
        page.evaluate("number => Reveal.slide(number, 0, 0)", number)
        yield Image.open(io.BytesIO(page.screenshot(type="jpeg", quality=90)))


def sheet(slides):
    rows = -(-len(slides) // COLUMNS)
    image = Image.new("RGB", (COLUMNS * (WIDTH + GAP), rows * (HEIGHT + GAP)), "gray")
    for number, slide in enumerate(slides):
        row, column = divmod(number, COLUMNS)
        image.paste(slide.resize((WIDTH, HEIGHT)), (column * (WIDTH + GAP), row * (HEIGHT + GAP)))
    return image


def main(folder, *decks):
    folder.mkdir(parents=True, exist_ok=True)
    screen = {"width": 2 * WIDTH, "height": 2 * HEIGHT}
    with chromium() as browser, new_page(browser, viewport=screen) as page:
        for deck in decks:
            slides = list(pictures(page, deck))
            for number, start in enumerate(range(0, len(slides), COLUMNS * ROWS), start=1):
                path = folder / f"{deck.stem}-{number}.png"
                sheet(slides[start : start + COLUMNS * ROWS]).save(path)


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
