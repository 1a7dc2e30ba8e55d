"""Clears away a private Ray once its job has ended, however it ended: `python janitor.py FOLDER SCRATCH`.

The job holds the other end of standard input, so end of file arrives even after `kill -9`.
"""

import contextlib
import os
import shutil
import sys

import psutil

MARK = "ECHORAY_PRIVATE_RAY"


def marked_processes(folder: str) -> list[psutil.Process]:
    """The processes that this job started: each inherited the mark with the job's own random folder."""
    found = []
    for process in psutil.process_iter():
        with contextlib.suppress(psutil.Error):
            if process.pid != os.getpid() and process.environ().get(MARK) == folder:
                found.append(process)
    return found


def main(folder: str, scratch: str) -> None:
    sys.stdin.buffer.read()
    while leftovers := marked_processes(folder):
        for process in leftovers:
            with contextlib.suppress(psutil.Error):
                process.kill()
    for each in (scratch, folder):
        shutil.rmtree(each, ignore_errors=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
