"""Sparing the garbage collector's searches, where they would find nothing."""

import contextlib
import gc
from collections.abc import Iterator


@contextlib.contextmanager
def collection_paused(when: bool = True) -> Iterator[None]:
    """For work that makes many objects, which it keeps or which hold no cycles."""
    pausing = when and gc.isenabled()
    if pausing:
        gc.disable()
    try:
        yield
    finally:
        if pausing:
            gc.enable()
