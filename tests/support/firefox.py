"""The system's own Firefox, driven by Mozilla's Marionette. Playwright needs a patched build."""

import json
import shutil
import socket
from contextlib import contextmanager

from marionette_driver import Wait
from marionette_driver.marionette import Marionette

from support.browser import LOOPBACK, PATIENCE
from support.courses import needs

FIREFOX = next(filter(None, map(shutil.which, ["firefox-esr", "firefox"])), None)
needs_firefox = needs(FIREFOX, "Firefox is not on PATH")

# In the page's own world, with the argument and the result as JSON.
EVALUATE = """
const [argument, finish] = arguments;
(async () => (%s)(JSON.parse(argument)))().then(
    (result) => finish(JSON.stringify({ result })),
    (error) => finish(JSON.stringify({ error: String(error) })),
);"""


class Firefox:
    def __init__(self, driver, downloads):
        self.driver, self.downloads = driver, downloads

    def goto(self, address):
        self.driver.navigate(address)

    def evaluate(self, function, argument=None):
        """Call a JavaScript function in the page, as Playwright's method of this name does."""
        script, arguments = EVALUATE % function, [json.dumps(argument)]
        answer = json.loads(self.driver.execute_async_script(script, arguments, sandbox=None))
        assert "error" not in answer, answer["error"]
        return answer.get("result")

    def find(self, selector):
        """The first match of a CSS selector, once there is one."""
        return self.driver.find_element("css selector", selector)

    def click(self, selector):
        element = self.find(selector)
        self.driver.execute_script("arguments[0].scrollIntoView({block: 'center'})", [element])
        element.click()

    def texts(self, selector):
        script = "(selector) => [...document.querySelectorAll(selector)].map((e) => e.textContent)"
        return self.evaluate(script, selector)

    def wait_until(self, condition):
        return Wait(self.driver, timeout=PATIENCE).until(lambda _: condition())


@contextmanager
def start_firefox(folder):
    """Start a Firefox with a new profile in `folder`."""
    assert FIREFOX, "Firefox is not on PATH"
    (downloads := folder / "downloads").mkdir()
    with socket.create_server((LOOPBACK, 0)) as probe:
        port = probe.getsockname()[1]
    preferences = {
        "network.dns.disabled": True,  # no name resolves, so nothing can leave the machine
        "browser.download.folderList": 2,  # the folder that is named next
        "browser.download.dir": str(downloads),
        "browser.download.alwaysOpenPanel": False,
        "ui.prefersReducedMotion": 1,
    }
    options = {"workspace": str(folder), "gecko_log": str(folder / "firefox.log")}
    patience = {"startup_timeout": PATIENCE, "socket_timeout": 2 * PATIENCE}
    driver = Marionette(
        LOOPBACK, port, bin=FIREFOX, headless=True, prefs=preferences, **options, **patience
    )
    try:
        driver.start_session({"strictFileInteractability": False})  # our file inputs are hidden
        driver.timeout.implicit = driver.timeout.script = driver.timeout.page_load = PATIENCE
        yield Firefox(driver, downloads)
    finally:
        driver.cleanup()
