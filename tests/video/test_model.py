"""The shipped weights."""

import dataclasses

import numpy as np
import pytest
import safetensors.torch
import torch

import echoray
from echoray.config import ASSETS
from echoray.evaluation.contours import score_contours
from echoray.settings import Settings, load_settings
from echoray.storage import Location
from echoray.video.clip import Video
from echoray.video.contour import geometry
from echoray.video.contour.plausibility import moves_rigidly
from echoray.video.contour.tracing import run_together, trace_all
from echoray.video.contour.window import ALIGNED_SIZE, Window
from echoray.video.decoding.isolated import decode
from echoray.video.model import EfModel
from echoray.video.model_folder import ContourModel
from echoray.video.network import ContourNetwork
from echoray.video.settings import ContourTraining
from echoray.video.training.batches import Batches
from echoray.video.training.data import read_heartbeats
from echoray.video.training.export import export
from tests.video.files import heart


def test_accuracy_on_the_camus_validation_patients(shared_data):
    heartbeats = read_heartbeats(Location.parse(shared_data / "camus"))
    held_out = [beat for beat in heartbeats if beat.split == "validation"]
    scores = score_contours(ContourModel.load(), held_out, Settings().ef)
    assert scores.patients == 50
    assert scores.dice_ed >= 0.955
    assert scores.dice_es >= 0.934
    assert scores.ef_error <= 5.1


def test_a_folder_of_format_1_still_measures(synthetic_archive, tmp_path):
    class FirstFormat(ContourModel):
        formats = (1,)

    class Unpaired(ContourNetwork):
        def forward(self, pictures):
            return super().forward(pictures, torch.arange(pictures.shape[0]))

    network = Unpaired.from_bytes(ContourModel.load().weights)
    made = export(
        FirstFormat, network, Batches([], ContourTraining(patients_per_step=1, synthetic_share=0.999))
    )
    tensors = safetensors.torch.load(made.weights)
    kept = {name: value for name, value in tensors.items() if not name.startswith(("pairing.", "tissues."))}
    dataclasses.replace(made, weights=safetensors.torch.save(kept)).save(Location.parse(tmp_path), {})
    old = ContourModel.load(str(tmp_path))
    assert old.format == 1
    assert np.isfinite(
        echoray.trace(
            heart().frames(2, 4), load_settings(None, [f"ef.model={tmp_path}", "ef.precision=full"])
        )
    ).all()
    video = synthetic_archive / "Videos/synth0000000.avi"
    record = echoray.measure(video, load_settings(None, [f"ef.model={tmp_path}"]))
    assert record.ef == pytest.approx(echoray.measure(video).ef, abs=5)


def test_full_precision_and_a_model_without_a_second_network_trace_nearly_alike(tmp_path):
    dataclasses.replace(ContourModel.load(), second=b"").save(Location.parse(tmp_path), {})
    frames = heart().frames(12, period=28)[[0, 11]]
    for chamber in ("lv", "la"):
        usual, full, single = (
            echoray.trace(frames, load_settings(None, options), chamber=chamber)
            for options in ([], ["ef.precision=full"], [f"ef.model={tmp_path}"])
        )
        assert np.abs(full - usual).mean() < 0.2
        assert 0.02 < np.abs(single - usual).mean() < 1.5


def test_the_weights_are_under_ten_megabytes():
    assert sum(file.stat().st_size for file in (ASSETS / "contour").iterdir()) < 10**7


@pytest.mark.parametrize("size", [112, 500])
def test_trace_takes_one_frame_of_any_size(size):
    made = heart(2, size)
    frames = np.pad(made.frames(1, period=1), ((0, 0), (0, 0), (0, size // 2)))
    (contour,) = echoray.trace(frames)
    assert np.linalg.norm(contour - made.contour(0), axis=1).mean() < 0.015 * size


@pytest.mark.parametrize("nonsense", [1e4, np.nan])
def test_a_nonsense_models_outline_stays_near_the_frame(nonsense):
    def engine(pictures, pairs):
        points = np.random.default_rng(0).normal(0, 1, (len(pictures), 41, 2)) * nonsense
        chamber = [points, np.abs(points[..., 0])]
        return chamber * 2 if pictures.shape[-1] == ALIGNED_SIZE else [*chamber, np.zeros((len(pictures), 4))]

    (tracer,) = run_together(engine, [trace_all(heart().frames(2, 4))])
    assert np.abs(tracer.contours).max() < 2 * 112


@pytest.mark.parametrize("shape", [(1, 1, 1), (3, 2, 900), (2, 64, 64)])
def test_trace_survives_frames_with_no_heart(shape):
    assert np.isfinite(echoray.trace(np.zeros(shape, np.uint8))).all()


@pytest.mark.parametrize(
    "frames", [np.zeros((64, 64), np.uint8), np.zeros((0, 9, 9), np.uint8), np.zeros((1, 9, 9))]
)
def test_trace_names_a_wrong_shape_or_type(frames):
    with pytest.raises(ValueError, match=r"uint8 \[T, H, W\]"):
        echoray.trace(frames)


def test_the_tuned_path_agrees_with_fp32_on_every_frame_and_ignores_its_batch(synthetic_archive):
    videos: list[Video] = [
        decode(Location.parse(path), Settings().ef.limits)
        for path in sorted(synthetic_archive.glob("Videos/*"))[:5]
    ]
    tuned = EfModel(Settings())
    exact = EfModel(load_settings(None, ["ef.precision=full", "ef.search_fps=null"]))(videos)
    together = tuned(videos)
    assert np.mean([abs(fast.ef - slow.ef) for fast, slow in zip(together, exact, strict=True)]) < 0.5
    assert together == [tuned([video])[0] for video in videos]
    for record in together:
        drawn = geometry.ejection_fraction(*geometry.volume(np.array([record.ed_contour, record.es_contour])))
        assert drawn == pytest.approx(record.ef, abs=2)


def test_no_real_weak_heart_is_taken_for_a_drifting_still(shared_data):
    heartbeats = read_heartbeats(Location.parse(shared_data / "camus"))
    weak = [
        beat for beat in heartbeats if 8 < geometry.ejection_fraction(*geometry.volume(beat.contours)) < 30
    ]
    assert len(weak) > 30
    for beat in weak:
        assert not moves_rigidly(beat.frames, beat.contours, Window(0, 0, 1).around(beat.contours)), beat.name
