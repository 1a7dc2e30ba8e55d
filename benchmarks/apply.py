"""`echoray apply` beside stock Ray Data jobs: a ResNet-18 on 16 frames of every cine of synthetic PACS studies.

The weights are random and seeded, since only the speed counts. All jobs must give much the same outputs.
"""

import argparse
import functools
import os
import statistics
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path
from typing import Any

import cv2
import numpy as np
import pyarrow.parquet as pq
import pydantic

from benchmarks.harness import ECHORAY, cores, run_job, spread, table

_SIZE = "APPLY_BENCHMARK_SIZE"
_OUTPUTS = 32
# The jobs shrink and crop a little differently. This is a share of the usual distance between two cines.
_LARGEST_DIFFERENCE = 0.5


class ResNet:
    name = "resnet"
    size, frames, colour, flow = int(os.environ.get(_SIZE, 112)), 16, True, True

    class record(pydantic.BaseModel):
        outputs: list[float]

    def __init__(self, device: str) -> None:
        import torch
        from torchvision.models import resnet18

        torch.manual_seed(0)
        self.device = device
        self.network = resnet18(num_classes=_OUTPUTS).eval().to(device, memory_format=torch.channels_last)

    def __call__(self, clips: list[Any]) -> list[record]:
        return [self.record(outputs=self.outputs(clip.colours)) for clip in clips]

    def outputs(self, pictures: np.ndarray) -> list[float]:
        import torch

        with torch.inference_mode():
            batch = torch.from_numpy(pictures).to(self.device).permute(0, 3, 1, 2) / 255
            return self.network(batch).mean(dim=0).tolist()


def whole_array(path: str, indices: list[int]) -> np.ndarray:
    import pydicom

    return pydicom.dcmread(path).pixel_array[indices]


def chosen_frames(path: str, indices: list[int]) -> np.ndarray:
    import pydicom

    return np.stack(list(pydicom.pixels.iter_pixels(path, indices=indices)))


def stock_pictures(read: Callable[[str, list[int]], np.ndarray], path: str) -> np.ndarray | None:
    """Stills are passed over by their header, and our search finds the square that holds the sector."""
    import pydicom

    from echoray.video.decoding.sector import any_sector

    tags = pydicom.dcmread(path, stop_before_pixels=True)
    if (count := int(tags.get("NumberOfFrames") or 1)) == 1:
        return None
    pictures = read(path, np.rint(np.linspace(0, count - 1, ResNet.frames)).astype(int).tolist())
    if tags.PhotometricInterpretation == "PALETTE COLOR":
        palette = pydicom.pixels.apply_color_lut(np.arange(256, dtype=np.uint8), tags) >> 8
        pictures = palette.astype(np.uint8).take(pictures, axis=0)
    sector = 2 * any_sector(np.ascontiguousarray(pictures[:, ::2, ::2, 1]))
    side = int(np.ptp(sector, axis=0).max()) + 2
    centre = ((sector.min(axis=0) + sector.max(axis=0)) / 2).tolist()
    squares = (cv2.getRectSubPix(picture, (side, side), centre) for picture in pictures)
    return np.stack([cv2.resize(each, (ResNet.size,) * 2, interpolation=cv2.INTER_AREA) for each in squares])


def stock_scorer(
    read: Callable[[str, list[int]], np.ndarray], device: str
) -> Callable[[list[str]], list[Any]]:
    model = ResNet(device)

    def score(path: str) -> list[float] | None:
        return None if (pictures := stock_pictures(read, path)) is None else model.outputs(pictures)

    return lambda paths: list(map(score, paths))


def difference(ours: dict[str, Any], theirs: dict[str, Any]) -> float:
    """The largest for any cine, as a share of the usual distance between two of them."""
    if any((ours[path] is None) != (outputs is None) for path, outputs in theirs.items()):
        sys.exit("This does not count: the jobs scored different files.")
    mine, other = (np.array([side[path] for path in theirs if theirs[path]]) for side in (ours, theirs))
    between = np.linalg.norm(mine[:, None] - mine, axis=-1)
    return float(np.linalg.norm(mine - other, axis=1).max() / np.median(between[between > 0]))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--studies", type=int, default=6 * cores())
    parser.add_argument("--size", type=int, default=112, help="of the frames that the network gets")
    args = parser.parse_args()
    os.environ[_SIZE] = str(args.size)
    # By their module's name, so that the workers too read the size from the environment.
    from benchmarks import apply as model
    from benchmarks.pacs_studies import CONTENTS, FILES, thirds, write_studies
    from benchmarks.stock_job import run_stock

    readers = {
        "Stock Ray Data job, `pixel_array`": model.whole_array,
        "Stock Ray Data job, `iter_pixels` on the 16 frames alone": model.chosen_frames,
    }
    with tempfile.TemporaryDirectory() as scratch:
        archive, out = Path(scratch, "archive"), Path(scratch, "out")
        cines = write_studies(archive, args.studies, seed=77)
        job = run_job([*ECHORAY, "apply", "benchmarks.apply:ResNet", archive, out], out / ResNet.name)
        ours = {
            str(archive / row["id"]): row["outputs"] for row in pq.read_table(out / ResNet.name).to_pylist()
        }
        loaders = {name: functools.partial(model.stock_scorer, read) for name, read in readers.items()}
        stock = run_stock(loaders, thirds(archive)[:1], batch_size=4, example=archive / next(iter(cines)))
    share = 1 - CONTENTS["still"] / FILES
    if sum(map(bool, ours.values())) != round(share * len(ours)):
        sys.exit("This does not count: `echoray apply` did not score every cine.")
    rows = [["`echoray apply`", f"{share * job.rate:.2f}", "", ""]]
    for name, (rates, results) in stock.items():
        if (apart := difference(ours, results)) > _LARGEST_DIFFERENCE:
            sys.exit(f"This does not count: outputs differ by {apart:.0%} of the distance between two cines.")
        times = f"{job.rate / statistics.median(rates):.1f} times as fast"
        rows.append([name, spread((share * rate for rate in rates), 2), times, f"{apart:.0%}"])
    header = [
        f"At {args.size} pixels",
        "Cines a second",
        "`echoray apply` is",
        "Largest difference in outputs",
    ]
    table(header, rows)
    print(
        f"Ours took {job.start_up:.1f} s to start. A difference is a share of the usual one between two cines."
    )


if __name__ == "__main__":
    main()
