"""What `echoray ef` is measured against."""

import json
import sys
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

import cv2
import numpy as np

from benchmarks.harness import cores, run


def read_grey(path: str) -> np.ndarray:
    capture, frames = cv2.VideoCapture(path), []
    while (result := capture.read())[0]:
        frames.append(cv2.cvtColor(result[1], cv2.COLOR_BGR2GRAY))
    return np.stack(frames)


def paper_loop(parts: list[list[str]]) -> dict[str, Any]:
    """R3D-18 in FP32 on four 16-frame clips a video, on every core. Random weights: only the speed counts."""
    import torch
    from torchvision.models.video import r3d_18

    device = "cuda" if torch.cuda.is_available() else "cpu"
    torch.set_num_threads(cores())
    network = r3d_18().eval().to(device)

    def score(path: str) -> None:
        frames = read_grey(path)
        starts = np.linspace(0, len(frames) - 16, 4).astype(int)
        clips = torch.from_numpy(np.stack([frames[start : start + 16] for start in starts])).to(device)
        with torch.inference_mode():
            network(clips[:, None].float().expand(-1, 3, -1, -1, -1) / 255).cpu()

    score(parts[0][0])
    rates = []
    for part in parts:
        started = time.perf_counter()
        for path in part:
            score(path)
        rates.append(len(part) / (time.perf_counter() - started))
    return {"rates": rates}


def video_capture(path: str) -> Any:
    """Every frame as `cv2.VideoCapture` gives it."""
    from echoray.synthetic.videos import FPS

    return _video(read_grey(path), FPS)


def pixel_array(path: str) -> Any:
    """Like ours, it decodes nothing that the header rules out, and shrinks what it decodes."""
    import pydicom

    from echoray.video.clip import Video
    from echoray.video.decoding.dicom_tags import read_header
    from echoray.video.decoding.source import WORKING_SIDE
    from echoray.video.refusal import Refusal

    try:
        header = read_header(pydicom.dcmread(path, stop_before_pixels=True))
    except Refusal as refusal:
        return Video(refusal)
    data = pydicom.dcmread(path)
    pictures = data.pixel_array
    if data.PhotometricInterpretation == "PALETTE COLOR":
        pictures = (pydicom.pixels.apply_color_lut(pictures, data) >> 8).astype(np.uint8)
    size = (WORKING_SIDE, WORKING_SIDE * header.height // header.width)
    greys = (cv2.cvtColor(picture, cv2.COLOR_RGB2GRAY) for picture in pictures)
    frames = np.stack([cv2.resize(grey, size, interpolation=cv2.INTER_AREA) for grey in greys])
    return _video(frames, 1000 / float(data.FrameTime))


def _video(frames: np.ndarray, fps: float) -> Any:
    from echoray.video.clip import Clip, Video
    from echoray.video.decoding.sector import moving_sector

    times = np.arange(len(frames)) / fps
    return Video(Clip(frames, times, moving_sector(frames), np.ones(2), np.zeros(2), None))


def stock_scorer(
    read: Callable[[str], Any], settings: list[str], device: Any
) -> Callable[[list[str]], list[float | None]]:
    """Our model behind a stock reader: in int8, or on a GPU in FP16."""
    from echoray.config import Hardware
    from echoray.settings import load_settings
    from echoray.video.model import EfModel

    model = EfModel(load_settings(None, settings), Hardware(device))
    return lambda paths: [record.ef for record in model(list(map(read, paths)))]


def time_paper_loop(parts: list[list[Path]], scratch: Path) -> dict[str, Any]:
    """In a process of its own, whose `seconds` it gives too."""
    listing = scratch / "paper.json"
    listing.write_text(json.dumps(parts, default=str))
    timed = run([sys.executable, "-m", "benchmarks.ef_baselines", listing])
    return json.loads(timed.stdout) | {"seconds": timed.seconds}


if __name__ == "__main__":
    print(json.dumps(paper_loop(json.loads(Path(sys.argv[1]).read_text()))))
