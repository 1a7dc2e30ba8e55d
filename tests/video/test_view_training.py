"""Training a view model, and opening those of earlier releases."""

from dataclasses import replace

import cv2
import numpy as np
import pytest
import torch

import echoray
from echoray.errors import UsageError
from echoray.evaluation.views import name_stills, subject_folds
from echoray.settings import Settings, load_settings
from echoray.storage import Location
from echoray.train.view import view_task
from echoray.video.contour.geometry import APEX
from echoray.video.model_folder import ViewModel
from echoray.video.training import drawings
from echoray.video.training.export import export
from echoray.video.training.looks import X, Y
from echoray.video.views.naming import SCORES, VIEWS, View
from echoray.video.views.network import FirstViewNetwork
from echoray.video.views.settings import ViewTraining
from echoray.video.views.training.batches import ViewBatches
from echoray.video.views.training.grafts import Surgery
from echoray.video.views.training.stills import Still, read_stills, relabelled, standardised
from tests.video.files import heart, write_container

FRAMES = heart(ef=58).frames(60, period=28)


def still(view, frames=FRAMES[:2], sector=None):
    return Still(frames, heart().sector() if sector is None else sector, view, "someone")


@pytest.fixture
def labelled(tmp_path):
    """Hearts as a4c, and rings under the name a2c, which the shipped model does not give them."""
    rows, rng = ["File;View;Subject", ""], np.random.default_rng(0)
    for index in range(6):
        cv2.imwrite(str(tmp_path / f"heart{index}.png"), heart(index).frames(1, period=1)[0])
        cv2.imwrite(str(tmp_path / f"ring{index}.png"), np.pad(drawings.sweep(rng), 8))
        rows += [f"heart{index}.png;A4C;p{index}", f"ring{index}.png;a2ch;P{index}"]
    write_container(tmp_path / "clip.mp4", FRAMES)
    (tmp_path / "labels.csv").write_text("\n".join([*rows, "clip.mp4;AP4;p0"]))
    return tmp_path


def test_no_subject_is_on_both_sides_of_a_fold(labelled):
    stills = read_stills(Location.parse(labelled), Settings().ef.limits)
    folds = subject_folds(stills, 3, seed=0)
    assert sum(len(held_out) for _, held_out in folds) == 13
    for kept, held_out in folds:
        assert not {still.subject for still in kept} & {still.subject for still in held_out}


@pytest.mark.parametrize(
    ("row", "message"),
    [
        ("ring0.png;apical;p0", "'apical' is not one of"),
        ("gone.png;a4c;p0", "does not exist"),
        ("a;a4c;", "subject"),
    ],
)
def test_a_wrong_label_row_is_named(labelled, row, message):
    with (labelled / "labels.csv").open("a") as file:
        file.write("\n" + row)
    with pytest.raises(UsageError, match=message):
        read_stills(Location.parse(labelled), Settings().ef.limits)


def test_training_learns_a_sites_labels(labelled, cli):
    stills = read_stills(Location.parse(labelled), Settings().ef.limits)
    before = name_stills(ViewModel.load(), stills)
    options = [f"--set=train.view.{option}" for option in ("steps=40", "folds=0", "pictures_per_step=16")]
    assert cli("train", "view", labelled, labelled / "model", *options)[0] == 0
    after = name_stills(ViewModel.load(str(labelled / "model")), stills)
    assert sum(true is named for true, named in after) > sum(true is named for true, named in before)
    assert echoray.view(FRAMES, load_settings(None, [f"ef.view_model={labelled / 'model'}"])) == "a4c"


def test_a_labs_convention_is_undone_before_training():
    turned = still(View.A4C).flipped(0).flipped(1)
    (restored,) = standardised([turned], load_settings(None, ["ef.orientation=mirrored"]).ef)
    assert np.array_equal(restored.frames, FRAMES[:2])
    assert np.abs(restored.contours[0] - heart(ef=58).contour(0)).mean() < 2


def test_a_relabelled_still_takes_its_new_view_and_is_cross_validated(tmp_path, caplog):
    table = tmp_path / "corrections.csv"
    table.write_text("subject,listed,view\nSomeone,A4C,5ch\nsomeone,sax,plax\nnobody,a2c,a3c\n")
    own, extra = relabelled([still(View.SAX)], [still(View.A4C), still(View.A2C)], Location.parse(table))
    assert [[each.view for each in stills] for stills in (own, extra)] == [["plax", "a5c"], ["a2c"]]
    assert "no a2c view of 'nobody'" in caplog.text
    table.write_text("subject,listed,view\nsomeone,a4c,apical\n")
    with pytest.raises(UsageError, match="'apical' is not one of"):
        relabelled(own, extra, Location.parse(table))


def test_batches_depend_on_the_seed_alone_and_hold_every_view():
    stills = standardised(
        [still(View.A4C), still(View.A2C, heart(two_chamber=True).frames(2, 2))], Settings().ef
    )
    batches, again = (ViewBatches(stills, [], ViewTraining(pictures_per_step=100)) for _ in range(2))
    assert set(np.concatenate([batches[step][1] for step in range(5)])) == set(range(SCORES))
    assert np.array_equal(batches[3][0], again[3][0])


@pytest.mark.parametrize("side", [1, -1])
@pytest.mark.parametrize("tissue", [None, np.uint8(X * Y > 0) * 200], ids=["painted", "from a donor"])
def test_an_outflow_tract_is_grafted_on_its_side_of_the_base(side, tissue):
    drawn = heart(size=96, two_chamber=True, tilt=0)
    picture, contour = drawn.frames(1, period=1)[0], (drawn.contour(0) + 0.5) / 48 - 1
    surgery = Surgery(picture, contour, np.random.default_rng(0), lambda _: tissue)
    surgery.add_outflow(side, heading=0.7, length=0.7, mitral_share=0.7, lit=1)
    rows, columns = np.nonzero(cv2.absdiff(surgery.picture, picture) > 15)
    apex, middle = drawn.contour(0)[APEX], drawn.contour(0)[[0, -1]].mean(axis=0)
    assert side * (columns.mean() - middle[0]) > 3
    assert rows.min() > (apex[1] + middle[1]) / 2


def test_a_folder_of_format_1_names_views_and_can_be_trained_on(tmp_path):
    network = FirstViewNetwork().eval()
    with torch.no_grad():
        network.view[1].bias[VIEWS.index(View.A2C)] = 50
    exported = export(ViewModel, network, [(FRAMES[:2, :96, :96].copy(),)] * 24)
    replace(exported, format=1).save(Location.parse(tmp_path), {})
    for precision in ("reduced", "full"):
        settings = load_settings(None, [f"ef.view_model={tmp_path}", f"ef.precision={precision}"])
        assert echoray.view(FRAMES, settings) == "a2c"
    started = view_task([], [], ViewTraining(start_from=str(tmp_path)), None).network()
    assert torch.allclose(started.encoder.conv1.weight, network.encoder.conv1.weight, atol=1e-3)
