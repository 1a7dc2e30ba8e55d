"""A moving picture of one result: the contour coloured by segment, the volume curve and the explanation."""

import io
import textwrap
from collections.abc import Iterator
from fractions import Fraction

import av
import cv2
import numpy as np
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.colors import to_rgb
from matplotlib.figure import Figure
from matplotlib.patches import Patch
from PIL import Image

from echoray.video.clip import Clip
from echoray.video.contour.segments import COLOURS, segment_labels, segment_points, segments_in
from echoray.video.decoding.formats import DRAWN_BY_US
from echoray.video.drawing.picture import ATRIUM_COLOUR, plot_volumes
from echoray.video.drawing.privacy import Screen
from echoray.video.records import EfRecord

SUFFIXES = (".gif", ".mp4")
_WIDTH, _HEIGHT = 1040, 520  # the clip takes the left square
_GIF_FPS = 25
_GIF_SECONDS = 12  # a GIF is held whole in memory
_SUBPIXEL_BITS = 4
_FONT = cv2.FONT_HERSHEY_SIMPLEX, 0.45


def shown_frames(clip: Clip, record: EfRecord, suffix: str) -> tuple[np.ndarray, float]:
    """The frames to draw, and their rate. Of a long clip, a GIF takes the part around the typical beat."""
    if suffix != ".gif":
        return np.arange(len(clip.frames)), clip.fps
    step = int(np.ceil(clip.fps / _GIF_FPS - 0.25)) or 1
    span = round(_GIF_SECONDS * clip.fps)
    first = max(0, min((record.ed_frame or 0) - span // 2, len(clip.frames) - span))
    return np.arange(len(clip.frames))[first : first + span : step], clip.fps / step


def draw_frames(
    clip: Clip, record: EfRecord, indices: np.ndarray, contours: np.ndarray, atria: np.ndarray | None
) -> Iterator[np.ndarray]:
    """RGB pictures of an `ok` record. `contours` and `atria` have a row for each of `indices`, or NaN."""
    page, cursors, (top, bottom) = _page(record, indices)
    screen = Screen(clip)
    shown = np.argwhere(screen.inside)[:, ::-1] if screen.inside.any() else clip.sector
    low, high = shown.min(axis=0), shown.max(axis=0)
    zoom = _HEIGHT / (high - low + 1).max()
    shift = _HEIGHT / 2 - zoom * (low + high) / 2
    placing = np.column_stack([np.eye(2) * zoom, shift])
    colours = [_rgb(COLOURS[label]) for label in segment_labels(record.attributes)]

    def placed(contour: np.ndarray) -> np.ndarray:
        return np.rint((contour * zoom + shift) * 2**_SUBPIXEL_BITS).astype(np.int32)

    def outline(picture: np.ndarray, place: int) -> None:
        if atria is not None:
            line = placed(atria[place])
            cv2.polylines(picture, [line], False, _rgb(ATRIUM_COLOUR), 2, cv2.LINE_AA, _SUBPIXEL_BITS)
        points = placed(contours[place])
        for segment, colour in enumerate(colours):
            line = points[segment_points(segment)]
            cv2.polylines(picture, [line], False, colour, 2, cv2.LINE_AA, _SUBPIXEL_BITS)
            for end in line[[0, -1]].tolist():
                cv2.circle(
                    picture, end, 3 << _SUBPIXEL_BITS, (255, 255, 255), -1, cv2.LINE_AA, _SUBPIXEL_BITS
                )
        _name_walls(picture, record, usual)

    usual = np.nanmean(contours, axis=0) * zoom + shift
    for place, (index, cursor) in enumerate(zip(indices, cursors, strict=True)):
        grey = screen[index]
        picture = page.copy()
        picture[:, :_HEIGHT] = cv2.warpAffine(grey, placing, (_HEIGHT,) * 2, flags=cv2.INTER_CUBIC)[..., None]
        if np.isnan(contours[place]).any():
            _write(picture, "not measured", 10, 20)
        else:
            outline(picture, place)
        cv2.line(picture, (cursor, top), (cursor, bottom), (0, 0, 0), 2)
        yield picture


def encode(pictures: Iterator[np.ndarray], fps: float, suffix: str) -> bytes:
    file = io.BytesIO()
    if suffix == ".gif":
        # One palette for all, or the text would flicker.
        first = Image.fromarray(next(pictures)).quantize(method=Image.Quantize.MAXCOVERAGE)
        rest = (
            Image.fromarray(picture).quantize(palette=first, dither=Image.Dither.NONE) for picture in pictures
        )
        first.save(
            file,
            "GIF",
            save_all=True,
            append_images=rest,
            duration=round(1000 / fps, -1),
            loop=0,
            comment=DRAWN_BY_US,
        )
        return file.getvalue()
    with av.open(file, "w", format="mp4") as container:
        container.metadata["comment"] = DRAWN_BY_US
        rate = Fraction(fps).limit_denominator(1001)
        stream = container.add_stream("libx264", rate, {"preset": "veryfast"}, width=_WIDTH, height=_HEIGHT)
        for picture in pictures:
            container.mux(stream.encode(av.VideoFrame.from_ndarray(picture, "rgb24")))
        container.mux(stream.encode())
    return file.getvalue()


def measurements(record: EfRecord) -> str:
    """The row's other figures in one line: only those that it has."""
    stated = [f"{record.view}".upper()]
    if record.edv_ml is not None and record.esv_ml is not None:
        stated.append(f"EDV {record.edv_ml:.0f} ml, ESV {record.esv_ml:.0f} ml")
    if record.la_volume_ml is not None:
        stated.append(f"LA {record.la_volume_ml:.0f} ml")
    if record.gls is not None:
        spread = "" if record.gls_low is None else f" ({record.gls_low:.0f} to {record.gls_high:.0f})"
        stated.append(f"strain {record.gls:.0f}%{spread}")
    return " | ".join(stated)


def _name_walls(picture: np.ndarray, record: EfRecord, contour: np.ndarray) -> None:
    """Beside each wall's middle segment, since the two views show different walls."""
    names = segments_in({attribute.name for attribute in record.attributes})
    for segment in (1, len(names) - 2):
        wall, (x, y) = names[segment].partition("_")[2], contour[segment_points(segment)].mean(axis=0)
        width = _text_width(wall)
        left = np.clip(x + 22 if x > contour[:, 0].mean() else x - 22 - width, 2, _HEIGHT - width - 2)
        _write(picture, wall, round(left), round(y))


def _write(picture: np.ndarray, text: str, left: int, baseline: int) -> None:
    picture[baseline - 13 : baseline + 5, left - 2 : left + _text_width(text) + 2] //= 3
    cv2.putText(picture, text, (left, baseline), *_FONT, (255,) * 3, 1, cv2.LINE_AA)


def _text_width(text: str) -> int:
    return cv2.getTextSize(text, *_FONT, 1)[0][0]


def _rgb(colour: str) -> list[float]:
    return [255 * part for part in to_rgb(colour)]


def _page(record: EfRecord, indices: np.ndarray) -> tuple[np.ndarray, list[int], list[int]]:
    """What stays still; the x of each frame on the curve; and the curve's top and bottom."""
    figure = Figure(figsize=(_WIDTH / 100, _HEIGHT / 100), dpi=100)
    plot = figure.add_axes((0.57, 0.58, 0.41, 0.34))
    plot_volumes(plot, record)
    left, right = plot.get_xlim()
    plot.set_xlim(min(left, indices[0]), max(right, indices[-1]))
    legend = [Patch(color=colour, label=label.replace("_", " ")) for label, colour in COLOURS.items()]
    legend += [Patch(color=ATRIUM_COLOUR, label="atrium")] if record.la_contour else []
    figure.legend(
        handles=legend,
        loc=(0.51, 0.43),
        ncols=6,
        frameon=False,
        fontsize=8.5,
        handlelength=1,
        columnspacing=0.8,
        handletextpad=0.4,
    )
    text = record.explanation or ""
    size = 10.5 if len(text) < 480 else 8.5
    figure.text(0.52, 0.41, measurements(record), va="top", fontsize=9.5, weight="bold")
    figure.text(0.52, 0.36, textwrap.fill(text, round(630 / size)), va="top", fontsize=size, parse_math=False)
    canvas = FigureCanvasAgg(figure)
    canvas.draw()
    cursors = plot.transData.transform(np.column_stack([indices, indices]))[:, 0]
    rows = [round(_HEIGHT - y) for y in (plot.bbox.y1, plot.bbox.y0)]
    return np.array(canvas.buffer_rgba())[..., :3], np.rint(cursors).astype(int).tolist(), rows
