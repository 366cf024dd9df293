"""A browser tab on a notebook, in which every outside request is recorded and blocked."""

import json
import os
import re
import shutil
import time
from contextlib import contextmanager
from pathlib import Path

OUTSIDE = re.compile(r"^(?:https?|wss?)://(?!127\.0\.0\.1[:/])")
FLAGS = [
    *("--disable-background-networking", "--disable-component-update", "--no-proxy-server"),
    "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
]
NOTEBOOK = "window.jupyterapp?.shell.currentWidget"
KERNEL = f"{NOTEBOOK}?.sessionContext?.session?.kernel"
# Two frames, so that a change which has just been made has had time to mark a view busy.
SETTLED = """async () => {
  const idle = () => {
    const roots = [...document.querySelectorAll('.whyglass')];
    return roots.length > 0 && roots.every(root => root.getAttribute('aria-busy') === 'false');
  };
  const deadline = performance.now() + 90000;
  for (let calm = 0; calm < 2; calm = idle() ? calm + 1 : 0) {
    const error = document.querySelector('[data-mime-type$=stderr] .ansi-red-fg');
    if (error) throw new Error(error.closest('pre').textContent);
    if (performance.now() > deadline) throw new Error('The views stayed busy, or never appeared');
    await new Promise(requestAnimationFrame);
  }
}"""


def launch(playwright):
    """``$CHROMIUM``, or ``chromium`` from the path, or else Playwright's own."""
    path = os.environ.get("CHROMIUM") or shutil.which("chromium")
    return playwright.chromium.launch(executable_path=path, args=FLAGS)


class Tab:
    """``page`` is Playwright's; ``blocked`` lists outside URLs, and ``errors`` uncaught errors."""

    def __init__(self, browser, server):
        self.server, self.blocked, self.errors = server, [], []
        self._context = browser.new_context(viewport={"width": 1100, "height": 1100})
        self._context.route(OUTSIDE, self._block)
        self.page = self._context.new_page()
        self.page.set_default_timeout(60_000)
        self.page.on("pageerror", lambda error: self.errors.append(str(error)))
        self.page.on("console", self._note)

    def settle(self):
        """Wait until every whyglass view on the page is current."""
        self.page.evaluate(SETTLED)

    def await_kernel(self):
        self.page.wait_for_function(
            f"() => {KERNEL}?.connectionStatus === 'connected' && {KERNEL}.status === 'idle'"
        )

    def screenshots(self, folder, name):
        """Save the first view as ``<name>-light.png`` and ``<name>-dark.png``."""
        for theme in ("dark", "light"):
            self.set_theme(theme)
            self.settle()
            self.page.locator(".whyglass").first.screenshot(
                path=Path(folder, f"{name}-{theme}.png")
            )

    def set_theme(self, theme):
        """Switch the attribute by which both hosts announce their theme."""
        light = json.dumps(theme == "light")
        self.page.evaluate("light => { document.body.dataset.jpThemeLight = light }", light)

    def close(self):
        self._context.close()

    def _note(self, message):
        # The bundle is the only code that runs from a blob; hosts log errors of their own.
        if message.type == "error" and message.location["url"].startswith("blob:"):
            self.errors.append(message.text)

    def _block(self, route):
        self.blocked.append(route.request.url)
        route.abort()


class Voila(Tab):
    def show(self, code):
        """Serve a cell, on a new kernel, and return its first view once it is current."""
        self.page.goto(f"{self.server.url}/voila/render/{self.server.write([code])}")
        self.settle()
        return self.page.locator(".whyglass").first


class Lab(Tab):
    """One notebook of one cell, whose kernel lasts from one `show` to the next."""

    def __init__(self, browser, server):
        super().__init__(browser, server)
        self.page.on("dialog", lambda dialog: dialog.accept())
        self.open(server.write([""]))

    def open(self, name):
        """Go to a notebook, and wait for its kernel."""
        self.page.goto(f"{self.server.url}/lab/tree/{name}?token={self.server.token}&reset")
        self.await_kernel()
        self.page.evaluate(
            "async () => { await jupyterapp.restored; jupyterapp.shell.collapseLeft() }"
        )

    def leave(self):
        self.page.goto("about:blank")

    def reload(self):
        """Save the notebook and load the page again. The kernel goes on."""
        name = self.page.evaluate(
            f"async () => {{ await {NOTEBOOK}.context.save(); return {NOTEBOOK}.context.path }}"
        )
        self.leave()
        self.open(name)

    @contextmanager
    def unanswered(self):
        """Keep requests waiting, as a running cell does in an older kernel."""
        self.run(
            "from whyglass.widgets.core.requests import Requests as _Requests\n"
            "_receive, _waiting = _Requests.receive, []\n"
            "_Requests.receive = lambda *request: _waiting.append(request)"
        )
        try:
            yield
        finally:
            self.run("_Requests.receive = _receive\nwhile _waiting: _receive(*_waiting.pop(0))")

    @contextmanager
    def disconnected(self):
        """Close the kernel's socket, and keep Lab from opening another."""
        restore = self.page.evaluate_handle(
            f"""() => {{
              const kernel = {KERNEL}, create = kernel._createSocket;
              kernel._createSocket = () => {{}};
              kernel._ws.close();
              return {{ kernel, create }};
            }}"""
        )
        try:
            yield
        finally:
            restore.evaluate(
                "({ kernel, create }) => (kernel._createSocket = create, kernel.reconnect())"
            )

    def occupy(self, code):
        """Queue code as Run All would, and return once it has begun."""
        self.page.evaluate(
            f"""code => new Promise(begun => {{
              const future = {KERNEL}.requestExecute({{ code, stop_on_error: false }});
              future.onIOPub = ({{ content }}) => content.text && begun();
              window.occupied = future.done;
            }})""",
            f"print('begun', flush=True)\n{code}",
        )

    def interrupt(self):
        self.page.evaluate(f"() => {KERNEL}.interrupt()")

    def release(self):
        """Interrupt the code of `occupy`. A kernel with a busy thread loses about one in 70."""
        ended = """() => Promise.race(
          [occupied.then(() => true), new Promise(done => setTimeout(done, 3000, false))])"""
        for _ in range(3):
            self.interrupt()
            if self.page.evaluate(ended):
                return
        raise AssertionError("The cell did not end when it was interrupted.")

    def until(self, expression):
        """Wait until a Python expression is true."""
        deadline = time.monotonic() + 60
        while not self.value(f"bool({expression})"):
            assert time.monotonic() < deadline, f"Never true: {expression}"
            self.page.wait_for_timeout(200)

    def show(self, code):
        """Run the cell with this code, and return its first view once it is current."""
        self.start(code)
        self.settle()
        return self.page.locator(".whyglass").first

    def start(self, code):
        """Clear the cell's output and start it with this code, hidden, without waiting."""
        self.page.evaluate(
            f"""code => {{
              const cell = {NOTEBOOK}.content.widgets[0];
              cell.model.outputs.clear();
              cell.model.sharedModel.setSource(code);
              cell.inputHidden = true;
              ({NOTEBOOK}).content.activeCellIndex = 0;
              jupyterapp.commands.execute('notebook:run-cell');
            }}""",
            code,
        )

    def run(self, code, wait=True):
        """Run code in the kernel, outside the cell, and return what it printed."""
        return self.page.evaluate(
            f"""async ([code, wait]) => {{
              let printed = '';
              const future = {KERNEL}.requestExecute({{ code, stop_on_error: false }});
              future.onIOPub = ({{ content }}) => {{ printed += content.text ?? '' }};
              const {{ content }} = wait ? await future.done : {{ content: {{}} }};
              if (content.ename) throw new Error(content.ename + ': ' + content.evalue);
              return printed;
            }}""",
            [code, wait],
        )

    def value(self, expression):
        """A Python expression's value, by way of JSON."""
        dump = f"__import__('json').dumps({expression}, default=lambda array: array.tolist())"
        return json.loads(self.run(f"print({dump})"))
