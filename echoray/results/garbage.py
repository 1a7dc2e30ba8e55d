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


@contextlib.contextmanager
def loading() -> Iterator[None]:
    """For a command's imports, which live as long as its process and so need never be searched."""
    with collection_paused():
        yield
        if not gc.get_freeze_count():  # before a later command there may be garbage, which would stay
            gc.freeze()
