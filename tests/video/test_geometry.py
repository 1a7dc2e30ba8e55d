import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from echoray.video.contour import geometry
from echoray.video.contour.window import INPUT_SIZE, Window, aligned, cut
from echoray.video.measures.beats import drift, find_strokes, smoothed
from echoray.video.measures.interval import conformal_factor, interval
from echoray.video.training.echonet import contour_from_tracing
from echoray.video.training.heart import contraction
from echoray.video.training.masks import contour_from_mask
from tests.video.files import heart

sizes, places = st.floats(5, 200), st.floats(-500, 500)


@given(sizes, sizes, st.floats(0, 7), places, places, st.booleans())
def test_volume_of_half_an_ellipsoid_in_any_pose(radius, length, turn, x, y, mirrored):
    angle = np.linspace(0, np.pi, geometry.POINTS)
    contour = np.column_stack([np.cos(angle) * radius * (1 if mirrored else -1), -np.sin(angle) * length])
    posed = contour @ [[np.cos(turn), np.sin(turn)], [-np.sin(turn), np.cos(turn)]] + [x, y]
    assert geometry.volume(posed) == pytest.approx(2 / 3 * np.pi * radius**2 * length, rel=0.005)


@given(st.integers(0, 999))
def test_discs_recover_the_ef_that_a_synthetic_heart_was_built_with(seed):
    made = heart(seed)
    volumes = geometry.volume(np.stack([made.contour(0), made.contour(1)]))
    assert geometry.ejection_fraction(*volumes) == pytest.approx(made.ef, abs=0.2)


@given(st.floats(60, 400), st.booleans(), st.booleans(), st.integers(-15, 15), st.integers(-15, 15))
def test_a_window_maps_its_picture_back_to_the_frame(side, flip_x, flip_y, right, down):
    y, x = np.mgrid[:400, :400]
    frame = (255 * np.exp(-((x - 200 - right) ** 2 + (y - 180 - down) ** 2) / 30)).astype(np.uint8)
    window = Window(200, 180, side, flip_x, flip_y)
    picture = cut(frame, window.matrix()).astype(float)
    centres = (np.arange(INPUT_SIZE) + 0.5) / INPUT_SIZE * 2 - 1
    spot = np.array([picture.sum(axis=0) @ centres, picture.sum(axis=1) @ centres]) / picture.sum()
    np.testing.assert_allclose(window.to_frame(spot), [200 + right, 180 + down], atol=0.15)


@given(st.floats(0.2, 8), st.floats(0, 7), places, st.booleans(), st.booleans())
def test_an_aligned_window_shows_a_heart_alike_however_it_lies(scale, turn, shift, mirrored, long):
    def seen(contour):
        matrix = aligned(contour, long)
        return (contour - matrix[:, 2]) @ np.linalg.inv(matrix[:, :2]).T

    contour = heart().contour(0).astype(float)
    turned = (contour * [-1 if mirrored else 1, 1]) @ [
        [np.cos(turn), np.sin(turn)],
        [-np.sin(turn), np.cos(turn)],
    ]
    np.testing.assert_allclose(seen(turned * scale + shift), seen(contour), atol=1e-6)
    assert np.abs(seen(contour)).max() < 0.9 and geometry.signed_area(seen(contour)) > 0


@given(st.integers(14, 90), st.floats(0, 1), st.floats(0.2, 6), st.floats(0.2, 0.8), st.integers(0, 99))
def test_a_beat_is_never_cut_short_and_whole_ones_are_found(period, start, cycles, ef, seed):
    times = np.arange(max(2, int(cycles * period))) / period * 0.9
    volumes = 1 - ef * contraction(start + times / 0.9)
    noisy = volumes + np.random.default_rng(seed).normal(0, 0.004, len(times))
    strokes = find_strokes(times, noisy)
    assert int(cycles) - 1 <= len(strokes) <= cycles + 1
    for ed, es in strokes:
        assert volumes[ed] - volumes[es] > 0.8 * ef


@given(st.integers(0, 999), st.randoms(use_true_random=False), st.booleans())
def test_a_tracing_gives_its_contour_however_its_rows_are_written(seed, rng, traced_twice):
    contour = heart(seed).contour(0)
    chords = [rng.sample([contour[20 - step], contour[20 + step]], 2) for step in range(1, 21)]
    rng.shuffle(chords)
    lines = np.array([rng.sample([contour[20], geometry.base(contour)], 2), *chords]).reshape(-1, 4)
    rebuilt = contour_from_tracing(np.concatenate([lines, lines + 3]) if traced_twice else lines)
    np.testing.assert_allclose(rebuilt, contour, atol=0.1)


def test_a_mask_gives_a_contour_from_the_septal_hinge():
    y, x = np.mgrid[:120, :100]
    reach = np.hypot((x - 50) / 20, (y - 80) / 60)
    mask = np.select(
        [(y <= 80) & (reach < 1), (y <= 80) & (reach < 1.25), (y > 80) & (abs(x - 50) < 20)], [1, 2, 3]
    )
    contour = contour_from_mask(mask)
    np.testing.assert_allclose(contour[[0, 20, 40]], [(31, 80), (50, 21), (69, 80)], atol=2)
    assert geometry.dice(geometry.fill(contour, mask.shape), mask == 1) > 0.985


def test_the_interval_covers_nine_new_patients_in_ten():
    rng, covered = np.random.default_rng(0), []
    for _ in range(400):
        difficulties = rng.uniform(1, 4, 100)
        errors = rng.laplace(0, difficulties)
        factor = conformal_factor(errors[:49], difficulties[:49])
        covered.append((abs(errors[49:]) <= factor * difficulties[49:]).mean())
    assert np.mean(covered) == pytest.approx(0.9, abs=0.01)
    assert conformal_factor(np.ones(8), np.ones(8)) is None
    assert interval(50, 8, [50, 50, 50]) == (42, 58)
    assert interval(50, 8, [40, 50, 60])[0] < 39


@given(st.floats(0, 1), st.floats(0.6, 3))
def test_a_dip_in_mid_filling_is_never_taken_for_systole(start, cycles):
    times = np.arange(int(cycles * 28)) / 30
    phases = (start + times * 30 / 28) % 1
    volumes = np.interp(phases, [0, 0.38, 0.62, 0.78, 1], [1, 0.4, 0.9, 0.66, 1])
    for ed, es in find_strokes(times, volumes):
        assert volumes[es] < 0.45 < 0.85 < volumes[ed]


@given(st.lists(st.integers(1, 20), min_size=2, max_size=40), st.floats(1e-6, 0.2), st.booleans())
def test_any_curve_gives_strokes_that_empty_and_a_finite_drift(heights, step, loop):
    times = np.arange(len(heights)) * step
    volumes = smoothed(times, np.array(heights) + 40.0)
    strokes = find_strokes(times, volumes, loop)
    assert all(volumes[ed] > volumes[es] for ed, es in strokes)
    assert np.isfinite(drift(times, volumes, strokes, loop))
