import json
import shutil
import subprocess
import time

import cv2
import numpy as np
import pytest
import torch
from hypothesis import given, settings
from hypothesis import strategies as st

import echoray
from echoray.errors import UsageError
from echoray.settings import load_settings
from echoray.storage import Location
from echoray.train.contour import contour_task, second_task
from echoray.train.loop import Learner
from echoray.video.contour import geometry
from echoray.video.model_folder import ContourModel
from echoray.video.network import ContourNetwork
from echoray.video.settings import ContourTraining
from echoray.video.training import artefacts, augment
from echoray.video.training.batches import synthetic_heartbeat
from echoray.video.training.data import read_heartbeats
from echoray.video.training.heartbeat import Heartbeat
from echoray.video.training.masks import read_sequences
from tests.commands import ECHORAY


def test_echonet_is_read_with_its_oddities(synthetic_archive, tmp_path, capsys):
    folder = shutil.copytree(synthetic_archive, tmp_path / "echonet")
    header, *rows = (folder / "VolumeTracings.csv").read_text().splitlines()
    systole_first = rows[21:42] + rows[:21]
    short = rows[42:58] + rows[63:84]
    (folder / "VolumeTracings.csv").write_text("\n".join([header, *systole_first, *short, *rows[126:]]))
    (folder / "Videos/synth0000003.avi").write_bytes(b"damaged")
    heartbeats = read_heartbeats(Location.parse(folder))
    assert [int(beat.name[5:]) for beat in heartbeats] == [0, 1, *range(4, 12)]
    assert all(np.diff(geometry.volume(beat.contours)) < 0 for beat in heartbeats)
    assert {beat.split for beat in heartbeats} == {"train", "validation", "test"}
    assert "without two tracings: 1" in capsys.readouterr().err


def test_faults_in_a_mask_folder_are_named(tmp_path):
    for kind in ("images", "masks"):
        (tmp_path / kind).mkdir()
        cv2.imwrite(str(tmp_path / kind / "p1_ED.png"), np.ones((32, 32), np.uint8))
    with pytest.raises(UsageError, match="no file for p1_es"):
        read_heartbeats(Location.parse(tmp_path))
    for kind in ("images", "masks"):
        cv2.imwrite(str(tmp_path / kind / "p1_ES.png"), np.ones((32, 32), np.uint8))
    with pytest.raises(UsageError, match="p1 has no myocardium"):
        read_heartbeats(Location.parse(tmp_path))


def write_heart(folder, name, masks):
    for kind, picture in (("images", masks * 60), ("masks", masks)):
        (folder / kind).mkdir(exist_ok=True)
        cv2.imwrite(str(folder / kind / f"{name}.png"), picture)


def drawn_mask(radius):
    mask = np.zeros((160, 120), np.uint8)
    cv2.ellipse(mask, (60, 90), (radius + 8, 78), 0, 180, 360, 2, -1)
    cv2.ellipse(mask, (60, 105), (26, 34), 0, 0, 360, 3, -1)
    mask[:90][mask[:90] == 3] = 2
    return cv2.ellipse(mask, (60, 90), (radius, 70), 0, 180, 360, 1, -1)


def test_stretched_pictures_get_their_shape_back_and_an_atrium(tmp_path):
    for phase, radius in (("ED", 30), ("ES", 24)):
        stretched = cv2.resize(drawn_mask(radius), (160, 160), interpolation=cv2.INTER_NEAREST_EXACT)
        write_heart(tmp_path, f"p1_{phase}", stretched)
    (tmp_path / "patients.csv").write_text("patient,split,width_over_height\np1,training,0.75\n")
    (beat,) = read_heartbeats(Location.parse(tmp_path))
    assert geometry.dice(geometry.fill(beat.contours[0], (160, 120)), drawn_mask(30) == 1) > 0.97
    assert geometry.dice(geometry.fill(beat.atria[1], (160, 120)), drawn_mask(24) == 3) > 0.97
    assert beat.atria[1, geometry.APEX] == pytest.approx([60, 139], abs=2)
    (tmp_path / "patients.csv").write_text("patient,split,width_over_height\np1,training,wide\n")
    with pytest.raises(UsageError, match="width_over_height is 'wide'"):
        read_heartbeats(Location.parse(tmp_path))


def test_a_sequence_gives_pairs_with_the_fuller_frame_first(tmp_path):
    write_heart(tmp_path, "p1_a2c", np.vstack([drawn_mask(radius) for radius in (22, 25, 28, 31)]))
    (tmp_path / "sequences.csv").write_text("name,frames\np1_a2c,4\n")
    beats = read_sequences(Location.parse(tmp_path))
    assert [(beat.name, beat.view, beat.extremes) for beat in beats] == [("p1", "a2c", False)] * 2
    widths = [np.ptp(beat.contours[..., 0], axis=1) for beat in beats]
    assert np.ravel(widths) == pytest.approx([57, 45, 63, 51], abs=2)
    (tmp_path / "sequences.csv").write_text("name,frames\np1_a2c,3\n")
    with pytest.raises(UsageError, match="do not both hold 3 frames"):
        read_sequences(Location.parse(tmp_path))


@settings(max_examples=40)
@given(st.integers(0, 2**32 - 1), st.sampled_from([augment.augment, augment.augment_aligned]))
def test_a_reshaped_heart_keeps_its_labels_on_its_pixels(seed, reshape):
    rng = np.random.default_rng(seed)
    drawn = synthetic_heartbeat(rng)
    labels = np.stack(
        [
            np.where(geometry.fill(ventricle, (256, 256)), 1, 3 * geometry.fill(atrium, (256, 256)))
            for ventricle, atrium in zip(drawn.contours, drawn.atria, strict=True)
        ]
    ).astype(np.uint8)
    beat = Heartbeat("drawn", np.uint8(labels == 1) * 200, drawn.contours, tissues=labels, atria=drawn.atria)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(augment, "_as_recorded", lambda pictures, *_: pictures)
        patch.setattr(augment, "OTHER_SHARE", 0)
        example = reshape(beat, rng)
    for picture, contour in zip(example.pictures, example.contours, strict=True):
        inside = geometry.fill((contour + 1) * len(picture) / 2 - 0.5, picture.shape)
        assert geometry.dice(inside, picture > 100) > 0.94


def test_compression_damages_both_frames_and_keeps_their_order():
    rng = np.random.default_rng(0)
    frames = np.dstack([cv2.resize(frame, (96, 96)) for frame in synthetic_heartbeat(rng).frames])
    for _ in range(6):
        damaged = artefacts.compressed(frames, rng).astype(int)
        assert 1 < np.abs(damaged - frames).mean() < np.abs(damaged[..., ::-1] - frames).mean()


def test_a_new_second_network_starts_from_the_first_and_learns():
    beats = [synthetic_heartbeat(np.random.default_rng(0))]
    training = ContourTraining(start_from=None, steps=10, second_share=1, patients_per_step=1)
    first = ContourModel.load()
    task = second_task(beats, training, first, contour_task(beats, training))
    learner = Learner(task, torch.device("cpu"))
    theirs = ContourNetwork.from_bytes(first.weights).encoder.layer2[0].conv1.weight
    torch.testing.assert_close(learner.network.encoder.layer2[0].conv1.weight, theirs, atol=1e-3, rtol=0)
    batch = list(map(torch.from_numpy, task.batches(0)[0]))
    losses = [learner.step(step, batch) for step in range(1, 11)]
    assert losses[-1] < 0.8 * losses[0]


def test_stored_weights_trace_as_those_in_memory():
    network = ContourNetwork.from_bytes(ContourModel.load().weights)
    for weights in network.parameters():
        weights.data *= 1 + 0.01 * torch.randn(weights.shape, generator=torch.Generator().manual_seed(0))
    frames = synthetic_heartbeat(np.random.default_rng(0)).frames
    pictures = torch.from_numpy(np.stack([cv2.resize(frame, (96, 96)) for frame in frames]))
    stored = ContourNetwork.from_bytes(network.to_bytes())
    assert (stored(pictures)[0] - network(pictures)[0]).abs().mean() < 0.003


@pytest.mark.parametrize("name", ["weights.safetensors", "second.zip"])
def test_a_half_copied_model_is_refused(tmp_path, name):
    ContourModel.load().save(Location.parse(tmp_path), {})
    (tmp_path / name).write_bytes(b"half")
    with pytest.raises(UsageError, match="half copied"):
        ContourModel.load(str(tmp_path))


def test_two_workers_train_and_continue_from_a_checkpoint_after_a_kill(synthetic_archive, tmp_path):
    options = ["steps=45", "checkpoint_steps=15", "workers=2", "patients_per_step=4", "start_from=default"]
    command = [*ECHORAY, "train", "contour", synthetic_archive, tmp_path, "--json", "--set=runner.cpus=2"]
    command += [
        f"--set=train.contour.{option}" for option in [*options, "learning_rate=0.00005", "second_share=0.04"]
    ]
    with subprocess.Popen(command) as job:
        while not list(tmp_path.glob("runs/*.json")):
            assert job.poll() is None
            time.sleep(0.1)
        job.kill()
    assert not (tmp_path / "model.json").exists()
    (progress,) = tmp_path.glob("runs/*.json")
    assert json.loads(progress.read_text())["step"] < 45

    finished = subprocess.run(command, capture_output=True, text=True, check=True)
    assert json.loads(progress.read_text())["first_step"] > 15
    assert sorted(json.loads(file.read_text())["step"] for file in tmp_path.glob("runs/*.json")) == [2, 45]
    assert json.loads(finished.stdout)["dice_ed"] > 0.9
    assert ContourModel.load(str(tmp_path)).second != ContourModel.load().second
    assert ContourModel.load(str(tmp_path)).weights != ContourModel.load().weights
    video = synthetic_archive / "Videos/synth0000000.avi"
    tuned = echoray.measure(video, load_settings(None, [f"ef.model={tmp_path}"]))
    assert tuned.ef == pytest.approx(echoray.measure(video).ef, abs=6)
