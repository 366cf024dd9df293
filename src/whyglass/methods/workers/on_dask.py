"""What joblib's Dask backend needs in order to outlive the loss of workers."""

import uuid
from collections.abc import Iterator
from concurrent.futures import Future
from contextlib import contextmanager, suppress
from typing import Any

import dask.config
from distributed import WorkerPlugin
from joblib._dask import DaskDistributedBackend

from whyglass.methods.workers import parcels


@contextmanager
def delivered(backend: Any, parcel: bytes) -> Iterator[tuple[Any, str]]:
    """A backend whose workers, late and restarted ones too, hold the parcel; and its name there."""
    client, courier = backend.client, _Courier(parcel)
    parcels.arrived[courier.name] = parcel  # joblib works here if only one thread is left there
    try:
        client.register_plugin(courier)
        # Blocks are part of their tasks on purpose: the scheduler can then give them out again.
        with dask.config.set({"distributed.admin.large-graph-warning-threshold": "1 TB"}):
            yield _Backend(client=client, **backend.submit_kwargs), courier.name
    finally:
        parcels.arrived.pop(courier.name, None)
        with suppress(OSError, ValueError):  # a worker is gone, or the parcel never came
            client.unregister_worker_plugin(courier.name)


class _Courier(WorkerPlugin):
    def __init__(self, parcel: bytes) -> None:
        self.name, self._parcel = f"whyglass-{uuid.uuid4().hex}", parcel

    def setup(self, worker: Any) -> None:
        parcels.arrived[self.name] = self._parcel

    def teardown(self, worker: Any) -> None:
        parcels.arrived.pop(self.name, None)


class _Backend(DaskDistributedBackend):
    """joblib alone waits for ever for a task that Dask gives up, as when it kills each worker."""

    def submit(self, func: Any, callback: Any = None) -> Any:
        def report(future: Future[Any]) -> None:
            if error := future.exception():
                callback(error)

        future = super().submit(func, callback)
        future.add_done_callback(report)
        return future
