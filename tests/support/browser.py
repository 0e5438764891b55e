"""A real Chromium, and a real JupyterLab for it to visit."""

import json
import os
import secrets
import shutil
import socket
import subprocess
import sys
import tempfile
import time
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from threading import Thread
from urllib.parse import urlsplit

from playwright.sync_api import expect, sync_playwright

from support.courses import ENVIRONMENT, needs

# The first is the same engine without the browser's own windows, and takes a third less time.
CHROMIUM_NAMES = ["chromium-headless-shell", "chromium", "chromium-browser"]
CHROMIUM = next(filter(None, map(shutil.which, CHROMIUM_NAMES)), None)
LOOPBACK = "127.0.0.1"
PATIENCE = 300  # seconds; only a hang should reach it, however busy the machine is
DESKTOP = {"width": 1400, "height": 900}
PHONE = {"width": 360, "height": 740}

needs_browser = needs(CHROMIUM, "Chromium is not on PATH")
expect.set_options(timeout=PATIENCE * 1000)


@contextmanager
def chromium():
    """Playwright allows one of these at a time, so a fixture's scope is at most its module."""
    assert CHROMIUM, "Chromium is not on PATH"
    with sync_playwright() as playwright:
        # No name resolves, so nothing can leave the machine.
        rules = f"--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE {LOOPBACK}"
        yield playwright.chromium.launch(executable_path=CHROMIUM, args=[rules, "--disable-gpu"])


@contextmanager
def new_page(browser, **options):
    """A page with its own cookies and storage. `options` are those of Playwright's contexts."""
    with browser.new_context(**{"viewport": DESKTOP} | options) as context:
        context.set_default_timeout(PATIENCE * 1000)
        yield context.new_page()


def watch(page):
    """A list that gathers the page's script errors, failed requests and requests to other hosts."""
    problems = []

    def on_request(request):
        address = urlsplit(request.url)
        if address.scheme not in ("data", "blob") and address.hostname not in (None, LOOPBACK):
            problems.append(f"request to another host: {request.url}")

    page.on("request", on_request)
    page.on("requestfailed", lambda request: problems.append(f"failed request: {request.url}"))
    page.on("pageerror", lambda error: problems.append(f"script error: {error.message}"))
    return problems


@contextmanager
def static_host(folder):
    """Serve `folder` as the plainest host would, which knows no type that is newer than .js."""

    class Handler(SimpleHTTPRequestHandler):
        def guess_type(self, path):
            is_new = path.endswith((".wasm", ".mjs"))
            return "application/octet-stream" if is_new else super().guess_type(path)

        def log_message(self, *_): ...

    with ThreadingHTTPServer((LOOPBACK, 0), partial(Handler, directory=folder)) as server:
        Thread(target=server.serve_forever).start()
        try:
            yield f"http://{LOOPBACK}:{server.server_port}"
        finally:
            server.shutdown()


@dataclass(frozen=True)
class Lab:
    address: str
    token: str

    def url(self, path):
        """Such as "lab" or "formgrader". A visit logs the browser in."""
        return f"{self.address}{path}{'&' if '?' in path else '?'}token={self.token}"

    def open(self, page, notebook=None):
        """Open a fresh workspace, and a notebook if one is named, with its kernel ready."""
        tree = f"/tree/{notebook}" if notebook else ""
        page.goto(self.url(f"lab/workspaces/{secrets.token_hex(4)}{tree}"))
        page.wait_for_function("window.jupyterapp?.restored.then(() => true)")
        if notebook:
            wait_until_idle(page)
        page.locator("#jupyterlab-splash").wait_for(state="detached")


def command(page, name, **arguments):
    """Run one of JupyterLab's commands, such as "notebook:run-all-cells", and wait for its end."""
    script = "async ([name, args]) => { await jupyterapp.commands.execute(name, args) }"
    page.evaluate(script, [name, arguments])


def wait_until_idle(page):
    kernel = "jupyterapp.shell.currentWidget?.sessionContext?.session?.kernel"
    page.wait_for_function(f"{kernel}?.status === 'idle'")


@contextmanager
def jupyterlab(folder, environment=ENVIRONMENT, options=()):
    """Serve `folder` on loopback, with none of the user's own settings and no trusted notebook."""
    token = secrets.token_hex(16)
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
        home = Path(scratch)
        names = ["JUPYTER_CONFIG_DIR", "JUPYTER_DATA_DIR", "JUPYTER_RUNTIME_DIR", "IPYTHONDIR"]
        private = {name: str(home / name) for name in names} | {"JUPYTER_TOKEN": token}
        _hide_the_news(home / "JUPYTER_CONFIG_DIR")
        with (home / "log").open("w") as log:
            server = subprocess.Popen(
                [sys.executable, "-m", "jupyterlab", *_options(), *options],
                cwd=folder,
                env=dict(environment) | private,
                stdin=subprocess.DEVNULL,
                stdout=log,
                stderr=log,
            )
        try:
            yield Lab(f"http://{LOOPBACK}:{_port_when_ready(server, home)}/", token)
        finally:
            server.terminate()  # it then stops its kernels
            with suppress(subprocess.TimeoutExpired):
                server.wait(PATIENCE)
            server.kill()


def _hide_the_news(settings):
    """Its pop-up covers a corner of the page, and its answer would ask another host."""
    disabled = {"disabledExtensions": {"@jupyterlab/apputils-extension:announcements": True}}
    (settings / "labconfig").mkdir(parents=True)
    (settings / "labconfig" / "page_config.json").write_text(json.dumps(disabled))


def _options():
    with socket.create_server((LOOPBACK, 0)) as probe:
        port = probe.getsockname()[1]  # if it is taken meanwhile, the server tries the next
    return [
        *(["--allow-root"] if hasattr(os, "geteuid") and os.geteuid() == 0 else []),
        f"--ip={LOOPBACK}",
        f"--port={port}",
        "--no-browser",
        "--expose-app-in-browser",
        "--LabApp.extension_manager=readonly",  # the usual one asks another host
    ]


def _port_when_ready(server, home):
    record = home / "JUPYTER_RUNTIME_DIR" / f"jpserver-{server.pid}.json"
    deadline = time.monotonic() + PATIENCE
    while server.poll() is None and time.monotonic() < deadline:
        with suppress(OSError, ValueError):  # not written, half written or not yet listening
            port = json.loads(record.read_text())["port"]
            socket.create_connection((LOOPBACK, port)).close()
            return port
        time.sleep(0.1)
    raise AssertionError(f"JupyterLab did not start:\n{(home / 'log').read_text()}")
