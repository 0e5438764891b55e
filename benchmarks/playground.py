"""Measure the front page: its size, when it is ready for typing, and whether it keeps up.

Build the site first, with `tokengrader site`, and then: python benchmarks/playground.py site
It exits with 1 if the page is over its budget. The peer for typing is tiktoken, in this process.
"""

import gzip
import mimetypes
import shutil
import statistics
import sys
import time
from functools import cache
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from threading import Lock, Thread
from urllib.parse import urlsplit

import tiktoken
from playwright.sync_api import Browser, Page, sync_playwright

from tokencourse import prepare_tiktoken, translation

MOST_SECONDS, MOST_BYTES = 2.0, 1_500_000
RUNS, KEYS, LENGTH = 5, 20, 10_000
# Bits a second, and the seconds that each request waits. The server applies them, since
# Chromium's own throttle does not reach web workers.
NETWORKS = {"loopback": (float("inf"), 0.0), "20 Mbit/s, 40 ms": (20e6, 0.04)}
ALL_READY = "[...document.querySelectorAll('.card-count')].every((c) => /token/.test(c.innerText))"
WHEN_READY = f"document.querySelector('.chip') && {ALL_READY} && performance.now()"
# The time from a new text until every card has drawn it, and the browser has painted.
TYPE_A_KEY = """async (text) => {
    const drawn = [...document.querySelectorAll(".card-tokens")].map((card) =>
        new Promise((resolve) => new MutationObserver(resolve).observe(card, { childList: true })));
    const field = document.querySelector(".playground-text");
    const start = performance.now();
    field.value = text;
    field.dispatchEvent(new Event("input", { bubbles: true }));
    await Promise.all(drawn);
    await new Promise((resolve) => requestAnimationFrame(() => setTimeout(resolve)));
    return performance.now() - start;
}"""


@cache
def packed(path: Path) -> bytes:
    return gzip.compress(path.read_bytes(), 6)


class Host(ThreadingHTTPServer):
    """A static host with gzip, behind one line of limited speed."""

    request_queue_size = 64

    def __init__(self, site: Path) -> None:
        super().__init__(("127.0.0.1", 0), Handler)
        self.site, self.line, self.sent = site, Lock(), 0
        self.bits_a_second, self.delay = NETWORKS["loopback"]
        self.address = f"http://127.0.0.1:{self.server_port}/index.html"


class Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True
    server: Host

    def do_GET(self) -> None:
        path = self.server.site / urlsplit(self.path).path.lstrip("/")
        if not path.is_file():
            return self.send_error(404)
        body = packed(path)
        time.sleep(self.server.delay)
        with self.server.line:
            time.sleep(8 * len(body) / self.server.bits_a_second)
            self.server.sent += len(body)
        self.send_response(200)
        self.send_header("Content-Type", mimetypes.guess_type(path)[0] or "text/plain")
        self.send_header("Content-Encoding", "gzip")
        self.send_header("Content-Length", str(len(body)))
        self.send_header("Cache-Control", "max-age=600")
        self.end_headers()
        self.wfile.write(body)
        return None

    def log_message(self, *_: object) -> None: ...


def first_visit(browser: Browser, host: Host) -> tuple[float, int]:
    """The seconds until both first tokenizers show their tokens, and all the bytes that came."""
    host.sent = 0
    with browser.new_context() as context:
        page = context.new_page()
        page.goto(host.address, wait_until="commit")
        milliseconds = page.wait_for_function(WHEN_READY).json_value()
        page.wait_for_load_state("networkidle")
    return milliseconds / 1000, host.sent


def long_texts() -> dict[str, str]:
    texts = {name: " ".join(translation(name).articles) for name in ("English", "Hindi")}
    return {
        name: (text * 2)[:LENGTH] for name, text in (texts | {"one word": "ab" * LENGTH}).items()
    }


def time_typing(page: Page, encodings: list[tiktoken.Encoding]) -> None:
    for name, text in long_texts().items():
        typed = [text + "x" * key for key in range(KEYS)]
        ours = statistics.median(page.evaluate(TYPE_A_KEY, each) for each in typed)
        start = time.perf_counter()
        for encoding in encodings:
            for each in typed:
                encoding.encode(each)
        peer = 1000 * (time.perf_counter() - start) / KEYS
        print(f"  {name}: {ours:.0f} ms a key, {ours / peer:.0f} times tiktoken's encoding alone")


def measure_typing(browser: Browser, host: Host) -> None:
    prepare_tiktoken()
    encodings = [tiktoken.get_encoding(name) for name in ("gpt2", "cl100k_base")]
    page = browser.new_page()
    page.goto(host.address)
    page.wait_for_function(WHEN_READY)
    print(f"Typing in {LENGTH:,} characters, with the first two tokenizers")
    time_typing(page, encodings)
    for name in ("o200k_base", "BERT", "SmolLM2 chat"):
        host.sent = 0
        page.get_by_role("checkbox", name=name).check()
        page.wait_for_function(ALL_READY)
        print(f"Choosing {name} loads {host.sent / 1e6:.2f} MB")
    print("With all five, against the same two of tiktoken")
    time_typing(page, encodings)


def main() -> None:
    site = Path(sys.argv[1] if sys.argv[1:] else "site")
    if not (site / "playground").is_dir():
        sys.exit(f"{site} holds no site with a playground. Run `tokengrader site` first.")
    is_within_budget = True
    with Host(site) as host, sync_playwright() as playwright:
        Thread(target=host.serve_forever, daemon=True).start()
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        first_visit(browser, host)  # so that the server has compressed its files
        for network, (host.bits_a_second, host.delay) in NETWORKS.items():
            times, sizes = zip(*(first_visit(browser, host) for _ in range(RUNS)), strict=True)
            seconds, size = statistics.median(times), max(sizes)
            print(f"{network}: ready in {seconds:.2f} s, after {size / 1e6:.2f} MB with gzip")
            is_within_budget &= seconds <= MOST_SECONDS and size <= MOST_BYTES
        host.bits_a_second, host.delay = NETWORKS["loopback"]
        measure_typing(browser, host)
    if not is_within_budget:
        sys.exit(f"The page is over its budget of {MOST_SECONDS} s and {MOST_BYTES / 1e6} MB.")


if __name__ == "__main__":
    main()
