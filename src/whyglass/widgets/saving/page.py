"""The file itself: the views, their licences and the contents, in a page that can fetch nothing."""

import base64
import gzip
import hashlib
import json
import os
import shutil
import struct
import uuid
from html import escape
from pathlib import Path
from typing import Any

from whyglass.widgets.core.base import static_text
from whyglass.widgets.core.wire import encode

MOST_BYTES = 5_000_000
_SLACK = 50_000

# Vega compiles its expressions, which takes unsafe-eval. No text of the user's is among them.
_PAGE = """<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; \
script-src 'sha256-{digest}' 'unsafe-eval'; style-src 'unsafe-inline'; img-src data:; \
base-uri 'none'; form-action 'none'">
<meta name="viewport" content="width=device-width, initial-scale=1">
<link rel="icon" href="data:,">
<title>Why this prediction?</title>
<style>{style}</style>
</head>
<body class="wg-page">
<main id="view"><noscript>This page needs JavaScript.</noscript></main>
<footer>
<details>
<summary>Made with whyglass. Licences of the libraries in this page</summary>
<pre>{licences}</pre>
</details>
</footer>
<script id="contents" type="application/gzip">{contents}</script>
<script type="module">{script}</script>
</body>
</html>
"""


def pack(contents: Any) -> bytes:
    """Compressed: the length of some JSON, the JSON, and the arrays that it refers to."""
    buffers: list[bytes] = []
    value = encode(contents, buffers)
    head = json.dumps([value, [len(buffer) for buffer in buffers]], separators=(",", ":")).encode()
    return gzip.compress(b"".join([struct.pack("<I", len(head)), head, *buffers]), 6, mtime=0)


def room() -> int:
    """How many packed bytes a page can take."""
    return (MOST_BYTES - _SLACK - len(html({}))) * 3 // 4


def html(contents: Any) -> bytes:
    """The page. The user's text is all in the packed contents, so none of it can be markup."""
    script = static_text("saved.js")
    return _PAGE.format(
        digest=base64.b64encode(hashlib.sha256(script.encode()).digest()).decode(),
        style=static_text("saved.css"),
        licences=escape(static_text("LICENSES.txt"), quote=False),
        contents=base64.b64encode(pack(contents)).decode(),
        script=script,
    ).encode()


def write(path: Path, data: bytes) -> None:
    """Replace a file whole or not at all, keeping its permissions."""
    draft = path.with_name(f".{uuid.uuid4().hex}.tmp")
    try:
        with draft.open("xb") as file:
            if path.exists():
                shutil.copymode(path, draft)
            file.write(data)
            file.flush()
            os.fsync(file.fileno())
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)
