"""The hosts' servers on loopback, with all of their state in a scratch folder."""

import json
import os
import secrets
import socket
import subprocess
import sys
import time
from contextlib import suppress
from pathlib import Path

import nbformat
import psutil

TESTS = Path(__file__).parents[1]
FOLDERS = (
    *("JUPYTER_CONFIG_DIR", "JUPYTER_DATA_DIR", "JUPYTER_RUNTIME_DIR", "IPYTHONDIR"),
    *("JUPYTERLAB_SETTINGS_DIR", "JUPYTERLAB_WORKSPACES_DIR", "XDG_CONFIG_HOME", "XDG_STATE_HOME"),
)
LAB_SETTINGS = {
    "apputils-extension/notification": {"fetchNews": "false", "checkForUpdates": False},
    "docmanager-extension/plugin": {"autosave": False},
    "extensionmanager-extension/plugin": {"enabled": False},
    "notebook-extension/tracker": {"windowingMode": "none"},
}


class Server:
    """A running ``"lab"`` or ``"voila"``, or else the module that ``arguments`` name.

    Its kernels can import from ``tests``.
    """

    def __init__(self, host, home, env=None, arguments=None):
        self.host, self.token = host, secrets.token_hex(16)
        self.root = Path(home, "root")
        self.root.mkdir()
        env = {
            **os.environ,
            **{name: str(Path(home, name)) for name in FOLDERS},
            "PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}",
            "PYTHONPATH": f"{TESTS}{os.pathsep}{TESTS.parent / 'src'}",
            **(env or {}),
        }
        with socket.socket() as probe:
            probe.bind(("127.0.0.1", 0))
            self.port = probe.getsockname()[1]
        self.url = f"http://127.0.0.1:{self.port}"
        self.log = Path(home, "server.log")
        arguments = arguments or (self._lab(env) if host == "lab" else self._voila())
        with self.log.open("w") as log:
            self._process = subprocess.Popen(
                [sys.executable, "-m", *arguments, f"--port={self.port}"],
                env=env,
                cwd=self.root,
                stdin=subprocess.DEVNULL,
                stdout=log,
                stderr=subprocess.STDOUT,
            )
        self._wait()

    def write(self, cells):
        """Save a notebook of these cells, and return its name."""
        notebook = nbformat.v4.new_notebook(cells=[nbformat.v4.new_code_cell(c) for c in cells])
        notebook.metadata.kernelspec = {"name": "python3", "display_name": "Python 3"}
        name = f"{secrets.token_hex(4)}.ipynb"
        nbformat.write(notebook, self.root / name)
        return name

    def close(self):
        kernels = []
        with suppress(psutil.Error):
            kernels = psutil.Process(self._process.pid).children(recursive=True)
        for process in [self._process, *kernels]:
            with suppress(psutil.Error):
                process.kill()
        self._process.wait()

    def _lab(self, env):
        for plugin, value in LAB_SETTINGS.items():
            folder = Path(env["JUPYTERLAB_SETTINGS_DIR"], "@jupyterlab")
            _write(folder / f"{plugin}.jupyterlab-settings", json.dumps(value))
        return [
            *("jupyterlab", "--allow-root", "--ip=127.0.0.1", "--ServerApp.port_retries=0"),
            f"--IdentityProvider.token={self.token}",
            "--no-browser",
            "--LabApp.expose_app_in_browser=True",
            "--JupyterNotebookApp.expose_app_in_browser=True",
            "--LabApp.news_url=None",
            "--LabApp.extension_manager=readonly",
            "--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate",
        ]

    def _voila(self):
        return [
            *("voila", str(self.root), "--Voila.ip=127.0.0.1", "--Voila.port_retries=0"),
            *("--no-browser", "--template=whyglass", "--show_tracebacks=True"),
        ]

    def _wait(self):
        deadline = time.monotonic() + 120
        while self._process.poll() is None and time.monotonic() < deadline:
            with suppress(OSError), socket.create_connection(("127.0.0.1", self.port), 1):
                return
            time.sleep(0.1)
        self.close()
        raise RuntimeError(f"{self.host} did not start:\n{self.log.read_text()}")


def _write(path, text):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text)
