"""Telling videos from other files."""

from typing import Literal

Format = Literal["dicom", "avi", "mp4", "matroska", "gif"]

CONTAINER_SUFFIXES = (".avi", ".mp4", ".m4v", ".mov", ".webm", ".mkv", ".gif")
SUFFIXES = (*CONTAINER_SUFFIXES, ".dcm", ".dicom")
HEAD_BYTES = 132
# The comment in what `echoray show` draws, which may be left beside the videos.
DRAWN_BY_US = "drawn by echoray show"


def sniff(head: bytes) -> Format | None:
    """The format that a file's first bytes announce."""
    # Old exports have no preamble and start with a low element of group 2 or 8.
    bare = head[:2] in (b"\x02\x00", b"\x08\x00") and head[3:4] == b"\x00" and head[2] <= 0x18
    if head[128:132] == b"DICM" or bare:
        return "dicom"
    if head[:4] == b"RIFF" and head[8:12] == b"AVI ":
        return "avi"
    if head[:4] == b"\x1a\x45\xdf\xa3":  # WebM too
        return "matroska"
    if head[:6] in (b"GIF87a", b"GIF89a"):
        return "gif"
    return "mp4" if head[4:8] in (b"ftyp", b"moov", b"mdat") else None


def is_picture(head: bytes) -> bool:
    """Whether these are the first bytes of a PNG or JPEG file."""
    return head.startswith((b"\x89PNG\r\n\x1a\n", b"\xff\xd8\xff"))


def without_suffix(name: str) -> str:
    """Only a video's suffix goes: DICOM files are often named by a UID, full of dots."""
    return name.rpartition(".")[0] if name.lower().endswith(SUFFIXES) else name
