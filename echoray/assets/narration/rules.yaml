# When a measure of the contour becomes a finding. `echoray train attributes` fits the limits within these rules.

# Attributes that are one number.
#   labels:     beyond the first limit, and beyond the second
#   quantiles:  of a data set, at which the limits are put
#   nearest:    the limits stay at least this far out, or a uniform data set would make findings of noise
#   slack:      a single beat or an altered picture may fall this far short of a limit that the median passes
#   when_failing: the first limit in a globally hypokinetic ventricle, where the finding is to be expected
#   of_normal_hearts: fitted on hearts with a normal EF alone
#   of_picture: it describes the recording and not the heart, so it need not hold in an altered picture
scales:
  septal_bulge: {labels: [mild, prominent], quantiles: [0.98, 0.995], nearest: [7, 12], slack: 1.5}
  basal_descent:
    {labels: [reduced, poor], quantiles: [0.02, 0.005], nearest: [4, 1], slack: 1.5, when_failing: 11, of_normal_hearts: true}
  apex_movement: {labels: [suspicious, marked], quantiles: [0.98, 0.995], nearest: [10, 17], slack: 2}
  length_width_ratio: {labels: [rounded, spherical], quantiles: [0.03, 0.005], nearest: [1.5, 1.15], slack: 0.08}
  sector_intersection: {labels: [partial, extensive], quantiles: [0.9, 0.975], nearest: [20, 35], of_picture: true}
  image_quality: {labels: [reduced, poor], quantiles: [0.075, 0.01], nearest: [60, 45], of_picture: true}

# A finding about the heart must be there in this share of the beats, and in every altered picture of one beat.
share_of_beats: 0.66

motion:
  # Hearts with at least this EF set each segment's usual motion.
  normal_ef: 53
  # Below this EF the ventricle is globally hypokinetic, unless less than `global_share` of its segments are weak.
  # The gap to a normal EF is the estimate's own error.
  global_ef: 45
  global_share: 0.7
  # A contour is partly inferred, so motion is judged by wall: the apex's three segments, and the two on each side.
  # In such a ventricle, a wall with over `spared_wall` of its usual motion is spared if another has under
  # `weak_wall`. A single beat or an altered picture may miss these by `slack`.
  weak_wall: 0.4
  spared_wall: 0.8
  slack: 0.12
  # Single segments are judged only where the border is sharp all round. With an EF below `weak_ef`, one is
  # hypokinetic below this share of its usual motion.
  weak_ef: 50
  weak_share: 0.5
  # A still segment must stand out from its own heart: below this share of the median segment, and by this many
  # per cent of the cavity's radius, which is the tracing's error.
  still_share: 0.48
  still_gap: 3
  # Facing walls that together have this share of their usual motion are rocking, and neither is still.
  narrowing_share: 0.78
