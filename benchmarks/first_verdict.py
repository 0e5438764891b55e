"""Measure what the site downloads, and the time from Run to a verdict, in a new Chromium.

Build the site first, with `tokengrader site`, and then: python benchmarks/first_verdict.py site
"""

import gzip
import shutil
import statistics
import sys
import time
from contextlib import suppress
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from threading import Thread

import psutil
from playwright.sync_api import Page, sync_playwright

from tokengrader.notebooks.master import Role
from tokengrader.stores.folder import Course

CHAPTERS = ["02-bpe", "06-embeddings"]  # without NumPy, and with it
RUNS = 3
served: set[Path] = set()


class Counting(SimpleHTTPRequestHandler):
    def log_message(self, *_: object) -> None:
        served.add(Path(self.translate_path(self.path)))


def downloaded() -> str:
    """The size of the files served since the last call, plain and compressed."""
    files = [path.read_bytes() for path in served if path.is_file()]
    served.clear()
    plain, packed = (sum(map(len, each)) / 1e6 for each in (files, map(gzip.compress, files)))
    return f"{plain:.1f} MB, or {packed:.1f} MB with gzip"


def processor_seconds() -> float:
    total = 0.0
    for process in psutil.Process().children(recursive=True):
        with suppress(psutil.NoSuchProcess):
            total += sum(process.cpu_times()[:2]) if "chrom" in process.name() else 0
    return total


def time_a_run(page: Page) -> tuple[float, float]:
    wall, processor = time.perf_counter(), processor_seconds()
    page.keyboard.press("Shift+Enter")
    page.wait_for_selector(".solve[data-state=passed]", timeout=300_000)
    return time.perf_counter() - wall, processor_seconds() - processor


def measure(address: str, chapter: str) -> None:
    solution = Course.open(Path(__file__).parents[1]).master(chapter).cells(Role.SOLUTION)[0].source
    times: dict[str, list[tuple[float, float]]] = {"first verdict": [], "next verdict": []}
    for _ in range(RUNS):
        with sync_playwright() as playwright:
            page = playwright.chromium.launch(executable_path=shutil.which("chromium")).new_page()
            page.goto(f"{address}/assignment-{chapter}.html", wait_until="networkidle")
            page.locator(".cm-content").first.press("Control+a")
            page.keyboard.insert_text(solution)
            sizes = {"page": downloaded()}
            for measured in times.values():
                measured.append(time_a_run(page))
            sizes["first Run"] = downloaded()
    for name, size in sizes.items():
        print(f"{chapter}, {name}: {size}")
    for name, measured in times.items():
        wall, processor = map(statistics.median, zip(*measured, strict=True))
        print(
            f"{chapter}, {name}: {wall:.2f} s, and {processor:.2f} s of Chromium's processor time"
        )


def main() -> None:
    site = Path(sys.argv[1] if sys.argv[1:] else "site")
    if not (site / "runtime").is_dir():
        sys.exit(f"{site} holds no site with exercises. Run `tokengrader site` first.")
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(Counting, directory=site)) as server:
        Thread(target=server.serve_forever, daemon=True).start()
        for chapter in CHAPTERS:
            measure(f"http://127.0.0.1:{server.server_port}", chapter)


if __name__ == "__main__":
    main()
