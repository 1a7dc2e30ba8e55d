"""What the contour model is trained to minimise."""

import torch
from torch import Tensor
from torch.nn import functional

from echoray.video.contour.geometry import APEX
from echoray.video.contour.window import Pose
from echoray.video.training.augment import UNLABELLED

# A point that slides along the wall changes no volume, and the labels fix that position only loosely.
ALONG_WALL_WEIGHT = 0.35
_ATRIUM_WEIGHT = 0.5
_MASK_WEIGHTS = (6, 6, 3)


def contour_loss(
    outputs: tuple[Tensor, ...], contours: Tensor, views: Tensor, tissues: Tensor, atria: Tensor
) -> Tensor:
    """`outputs` are the network's; rows alternate ED and ES of one patient."""
    points, errors, view_logits, atrium_points, atrium_errors, proposed, proposed_atria, tissue_logits = (
        outputs
    )
    loss = 0.15 * functional.cross_entropy(view_logits, views, label_smoothing=0.02)
    traced = views <= Pose.A2C
    # The muscle is not traced, but learning it teaches where the cavity must end.
    misplaced = functional.cross_entropy(
        tissue_logits, tissues.long(), ignore_index=UNLABELLED, reduction="none"
    )
    loss = loss + (misplaced.mean(dim=(1, 2)) * traced).mean()
    ventricle = _ventricle_loss(*(each[traced] for each in (points, errors, proposed, contours)))
    atrium = _atrium_loss(*(each[traced] for each in (atrium_points, atrium_errors, proposed_atria, atria)))
    return loss + (ventricle + atrium) / len(views)


def second_loss(outputs: tuple[Tensor, ...], contours: Tensor, atria: Tensor, masks: Tensor) -> Tensor:
    """The same for the second network."""
    points, errors, atrium_points, atrium_errors, proposed, proposed_atria, logits = outputs
    misplaced = functional.binary_cross_entropy_with_logits(logits, masks.nan_to_num(), reduction="none")
    by_mask = (misplaced * ~masks.isnan()).mean(dim=(0, 2, 3)) @ masks.new_tensor(_MASK_WEIGHTS)
    ventricle = _ventricle_loss(points, errors, proposed, contours)
    return by_mask + (ventricle + _atrium_loss(atrium_points, atrium_errors, proposed_atria, atria)) / len(
        masks
    )


def _ventricle_loss(points: Tensor, errors: Tensor, proposed: Tensor, contours: Tensor) -> Tensor:
    loss = _chamber_loss(points, errors, proposed, contours)
    # EF and strain are ratios between the two frames.
    for weight, measure in ((1.2, _log_volume), (1.5, _log_wall_length)):
        error = (measure(points) - measure(contours)).clamp(-1, 1)
        loss = loss + weight * (error[0::2] - error[1::2]).abs().sum()
    return loss


def _atrium_loss(points: Tensor, errors: Tensor, proposed: Tensor, atria: Tensor) -> Tensor:
    held = (atria.abs() < 1.05).flatten(1).all(dim=1)  # labelled, and in the window
    return _ATRIUM_WEIGHT * _chamber_loss(points[held], errors[held], proposed[held], atria[held])


def _chamber_loss(points: Tensor, errors: Tensor, proposed: Tensor, contours: Tensor) -> Tensor:
    """Summed over the frames, and relative to each chamber's size, so that small ones count as much."""
    size = _area(contours).sqrt()[:, None]
    across, along = _wall_distances(points, contours)
    proposed_across, proposed_along = _wall_distances(proposed, contours)
    distance = across + ALONG_WALL_WEIGHT * along + 0.3 * (proposed_across + proposed_along)
    calibration = across.detach() / errors + errors.log()
    volume_error = (_log_volume(points) - _log_volume(contours)).clamp(-1, 1)
    return ((10 * distance / size + 0.02 * calibration).mean(dim=1) + 0.3 * volume_error.abs()).sum()


def _wall_distances(points: Tensor, contours: Tensor) -> tuple[Tensor, Tensor]:
    tangent = functional.normalize(contours.roll(-1, dims=1) - contours.roll(1, dims=1), dim=-1)
    offset = points - contours
    across = (offset[..., 0] * tangent[..., 1] - offset[..., 1] * tangent[..., 0]).abs()
    along = (offset * tangent).sum(dim=-1).abs()
    # The two hinges alone place the mitral plane, a fifth of the outline.
    weight = torch.ones(points.shape[1], device=points.device)
    weight[[0, -1]] = 3
    return across * weight, along * weight


def _area(contours: Tensor) -> Tensor:
    x, y = contours.unbind(dim=-1)
    return ((x * y.roll(-1, dims=1) - x.roll(-1, dims=1) * y).sum(dim=1) / 2).clamp(min=1e-3)


def _log_volume(contours: Tensor) -> Tensor:
    """By area and length, which follows the method of discs and has smooth gradients."""
    length = (contours[:, APEX] - contours[:, [0, -1]].mean(dim=1)).norm(dim=-1).clamp(min=1e-2)
    return 2 * _area(contours).log() - length.log()


def _log_wall_length(contours: Tensor) -> Tensor:
    return contours.diff(dim=1).norm(dim=-1).sum(dim=1).clamp(min=1e-2).log()
