"""Make the pictures of the playground again, from the site in site/.

Run `tokengrader site`, and then:  PYTHONPATH=tests python docs/pictures/playground_pictures.py
"""

import io
import sys
from pathlib import Path

from PIL import Image
from playwright.sync_api import Page

from support.browser import chromium, new_page, static_host

WINDOW = {"width": 900, "height": 900}
COLOURS = 128


def save(page: Page, name: str) -> None:
    picture = Image.open(io.BytesIO(page.locator("#playground").screenshot())).convert("RGB")
    quantised = picture.quantize(COLOURS, Image.Quantize.FASTOCTREE)
    quantised.save(Path(__file__).with_name(f"playground-{name}.png"), optimize=True)


def main() -> None:
    site = sys.argv[1] if sys.argv[1:] else "site"
    with (
        static_host(site) as address,
        chromium() as browser,
        new_page(browser, viewport=WINDOW, device_scale_factor=1.5) as page,
    ):
        page.goto(address)
        page.locator("[data-tokenizer=cl100k_base] .chip").first.wait_for()
        page.locator("[data-tokenizer=gpt2] .chip").first.wait_for()
        save(page, "tokens")
        page.get_by_role("radio", name="Merges").check()
        page.locator(".ringed").first.wait_for()
        for _ in range(3):
            page.get_by_role("button", name="Next").click()
        save(page, "merges")


if __name__ == "__main__":
    main()
