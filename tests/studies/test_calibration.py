import json

import numpy as np
import pytest

import echoray
from echoray.errors import UsageError
from echoray.settings import Settings, load_settings
from echoray.storage import Location
from echoray.studies.fitting import Pair, calibrate
from echoray.studies.settings import CalibrationSettings
from echoray.video.explain.thresholds import Thresholds
from echoray.video.measures.calibration import Calibration
from echoray.video.model import fingerprint
from echoray.video.model_folder import ContourModel
from tests.studies.made import METHOD, clip, stated, write_out


def site(studies, bias=6, slope=1, noise=3, wrong=0.08):
    """Image and reported EFs. The wrong reports all err one way, which would pull a mean."""
    rng = np.random.default_rng(0)
    image = rng.uniform(25, 75, studies).round(1)
    reported = (
        50 + slope * (image - 50) - bias + rng.normal(0, noise, studies) + 25 * (rng.random(studies) < wrong)
    )
    return list(zip(map(str, range(1, studies + 1)), image.tolist(), reported.round().tolist(), strict=True))


def fit(pairs):
    return calibrate(
        [Pair(key, ef, ef - 5, ef + 5, said) for key, ef, said in pairs], "w", CalibrationSettings()
    )


def write_site(folder, pairs, calibration=None, made_by=None):
    clips = [clip(key, ef) for key, ef, _ in pairs]
    if calibration:
        clips = [clip(c.study_id, **calibration.columns(c.ef, c.ef_low, c.ef_high, METHOD)) for c in clips]
    reports = [stated(key, said) for key, _, said in pairs]
    write_out(folder, made_by or fingerprint(Settings()), ef=clips, findings=reports)


def test_a_bias_is_removed_despite_wrong_reports():
    calibration, report = fit(site(1000))
    assert (calibration.slope, calibration.offset) == (1, pytest.approx(-6, abs=0.3))
    assert calibration.half_width == pytest.approx(1.645 * 3, abs=0.5)
    assert (report.before.bias, report.after.bias) == pytest.approx((6, 0), abs=0.5)
    assert report.after.coverage == pytest.approx(0.9, abs=0.05)
    assert (report.held_out, report.gross_errors) == (300, pytest.approx(24, abs=10))


def test_a_compressed_range_is_stretched():
    assert fit(site(1000, slope=1.2))[0].slope == pytest.approx(1.2, abs=0.03)


def test_too_few_or_unrelated_studies_are_refused(cli, tmp_path):
    write_site(tmp_path / "few", site(49))
    write_site(tmp_path / "noisy", site(60, noise=10, wrong=0))
    write_site(tmp_path / "unrelated", site(200, noise=25))
    write_site(tmp_path / "earlier", site(200), made_by="0123456789abcdef")
    for out, cause in {
        "few": "too few",
        "noisy": "times as many",
        "unrelated": "too widely",
        "earlier": "earlier",
        "no": "no ef",
    }.items():
        status, _, error = cli("calibrate", tmp_path / out, tmp_path / "model")
        assert (status, cause in error, (tmp_path / "model").exists()) == (2, True, False), error


def test_the_folder_moves_efs_as_a_calibration_or_as_a_model(cli, tmp_path, synthetic_archive):
    write_site(tmp_path / "out", site(200))
    assert cli("calibrate", tmp_path / "out", tmp_path / "model")[0] == 0
    video = synthetic_archive / "Videos/synth0000000.avi"
    plain = echoray.measure(video)
    for name in ("calibration", "model"):
        settings = load_settings(overrides=[f"ef.{name}={tmp_path / 'model'}"])
        moved = echoray.measure(video, settings)
        assert (moved.ef - plain.ef, moved.uncalibrated.ef) == (pytest.approx(-6, abs=0.7), plain.ef)
        assert "calibrated" in moved.method and fingerprint(settings) != fingerprint(Settings())


def test_the_folder_keeps_a_sites_own_thresholds(cli, tmp_path):
    own, refitted = Location.parse(tmp_path / "own"), Thresholds.load().model_copy(update={"hearts": 77})
    ContourModel.load().save(own, {})
    refitted.save(own)
    write_site(tmp_path / "out", site(200))
    assert cli("calibrate", tmp_path / "out", tmp_path / "model", "--set", f"ef.model={own}")[0] == 0
    assert Thresholds.load(str(tmp_path / "model")) == refitted


def test_calibrating_calibrated_results_gives_the_same_calibration(cli, tmp_path):
    write_site(tmp_path / "first", site(200))
    first = json.loads(cli("calibrate", tmp_path / "first", tmp_path / "model", "--json")[1])
    write_site(tmp_path / "second", site(200), Calibration.load(tmp_path / "model"))
    assert json.loads(cli("calibrate", tmp_path / "second", tmp_path / "model", "--json")[1]) == first


@pytest.mark.parametrize(
    "name", ["calibration.json", "calibration-report.md", "weights.safetensors", "second.zip"]
)
def test_a_users_own_file_is_never_overwritten(cli, tmp_path, name):
    write_site(tmp_path / "out", site(80))
    (tmp_path / name).write_text("mine")
    status, _, error = cli("calibrate", tmp_path / "out", tmp_path)
    assert (status, name in error, (tmp_path / name).read_text()) == (2, True, "mine")
    assert "own folders" in cli("calibrate", tmp_path / "out", tmp_path / "out/ef")[2]


def test_a_calibration_for_other_weights_is_refused(cli, tmp_path):
    write_site(tmp_path / "out", site(200), made_by="other:settings")
    assert "the models that scored OUT" in cli("calibrate", tmp_path / "out", tmp_path / "model")[1]
    with pytest.raises(UsageError, match="fitted for other weights"):
        fingerprint(load_settings(overrides=[f"ef.calibration={tmp_path / 'model'}"]))
