"""A browser's end of a widget's messages, without a browser."""

import json
import queue

import numpy as np


class Visitor:
    """Sends requests as a view would, and reads the replies with their arrays."""

    def __init__(self, view):
        self.view, self._replies, self._count, self.received = view, queue.Queue(), 0, 0
        view._send = self._receive

    def send(self, content):
        self.view._handle_custom_msg(content, [])

    def reply(self):
        return self._replies.get(timeout=120)

    def ask(self, name, **params):
        """Every part of the answer. An error is raised as RuntimeError."""
        self._count += 1
        self.send({"id": str(self._count), "name": name, "params": params})
        parts = []
        while True:
            reply = self.reply()
            if "error" in reply:
                raise RuntimeError(reply["error"])
            if "value" in reply:
                parts.append(reply["value"])
            if reply.get("done"):
                return parts

    def _receive(self, message, buffers=None):
        def array(item):
            if "$buffer" in item:
                return np.frombuffer(buffers[item["$buffer"]], item["dtype"])
            return item.get("$frame", item)

        if message["method"] == "custom":
            text = json.dumps(message["content"], allow_nan=False)
            self.received += len(text) + sum(map(len, buffers or []))
            self._replies.put(json.loads(text, object_hook=array))
