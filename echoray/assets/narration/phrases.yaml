# What explanations say. The first wording of each list is the composed one; synthetic explanations draw
# from all. {segments} is a list such as "the apical septal and apical lateral segments".

headline:
  estimate: "the ejection fraction is {grade} at {ef:.0f}%"
  grades:
    normal: normal
    borderline: borderline
    mild: mildly reduced
    moderate: moderately reduced
    severe: severely reduced
  may_be_normal: ", which reaches the normal range"
  may_be_reduced: ", which reaches below normal"

# Where the interval leaves open whether the ejection fraction is normal, these replace the plain words in the
# headline and in what is said of contraction.
hedges: {there is: there may be, is: appears}

limits:
  irregular: the rhythm is irregular, so the estimate varies from beat to beat
  unseen: "motion could not be judged in {segments}"
  scope: "only the outline of the left ventricle was assessed, in the {view} view"
  views: {a4c: four-chamber, a2c: two-chamber}

findings:
  septal_bulge:
    normal: [there is no septal bulge, the septum does not bulge, no septal bulge is seen]
    mild: [there is a mild septal bulge, the septum bulges slightly, a small septal bulge is seen]
    prominent: [there is a prominent septal bulge, the septum bulges markedly, a large septal bulge is seen]
  basal_descent:
    normal: [basal descent is normal, the base descends well, longitudinal shortening is preserved]
    reduced: [basal descent is reduced, the base descends less than usual, longitudinal shortening is reduced]
    poor: [basal descent is markedly reduced, the base descends poorly, longitudinal shortening is poor]
  apex_movement:
    normal: [the apex stays in place, the apex is stable, there is no sign of foreshortening]
    suspicious: [the apex moves towards the base, the apex shifts in systole, the view may be foreshortened]
    marked:
      - the apex moves markedly towards the base
      - the apex shifts markedly in systole
      - the view appears markedly foreshortened
  length_width_ratio:
    normal: [the shape is normal, the ventricle is bullet-shaped, the ventricle keeps its elongated shape]
    rounded: [the ventricle is rounder than usual, the shape is somewhat round, the ventricle looks rounded]
    spherical: [the ventricle is markedly rounded, the shape is nearly spherical, the ventricle looks globular]
  sector_intersection:
    normal: [the ventricle lies within the sector, the ventricle is not cut off, the sector covers the ventricle]
    partial:
      - part of the wall lies outside the sector
      - the wall is partly cut off
      - some of the wall leaves the sector
    extensive:
      - much of the wall lies outside the sector
      - a large part of the wall is cut off
      - much of the wall leaves the sector
  image_quality:
    normal: [image contrast is adequate, image quality is adequate, the wall has good contrast]
    reduced: [image contrast is reduced, image quality is limited, the wall has low contrast]
    poor: [image contrast is poor, image quality is poor, the wall has very low contrast]
  motion:
    normal: [no segment is clearly weak, no wall motion abnormality is seen, no segment appears hypokinetic]
    global: [there is global hypokinesia, the wall is diffusely hypokinetic, contraction is globally reduced]
    spared: ["motion is preserved in {segments}", "contraction is normal in {segments}"]
    hypokinetic: ["there is hypokinesia of {segments}", "motion is reduced in {segments}"]
    akinetic: ["there is akinesia of {segments}", "motion is absent in {segments}"]
    dyskinetic: ["there is dyskinesia of {segments}", "motion is paradoxical in {segments}"]

# Why an abnormal finding matters. Each follows its finding after a comma.
consequences:
  septal_bulge: [which narrows the cavity and can bias its volume, which narrows the cavity]
  basal_descent: [so shortening along the long axis adds little, which limits the stroke volume]
  apex_movement: [so foreshortening may bias the volumes, so the true apex may have been missed]
  length_width_ratio: [as in remodelling or a foreshortened view, which can reflect remodelling]
  sector_intersection: [so the outline is uncertain there, which makes the estimate less certain]
  image_quality: [so the outline is less certain, which makes the border harder to trace]
  motion: [which lowers the ejection fraction, which limits the stroke volume]

# A model's explanation may use the words above, the reader's terms and these. None of them names a finding.
words: >-
  a about accordingly across acquisition addition additionally adequately affect affected affects all along
  also although an and any appear appearance appears approximately are around as assessed assessment at be
  beat because been being blood both but by can cardiac caused cavity chamber clearly clip consistent
  contour contract contracting contracts contributes could cycle degree demonstrates detected diastole
  diastolic due during endocardial endocardium entire entirely estimate estimated evidence evident explained
  explains finding findings for found from fully function furthermore given has have heart here however image
  images in indicates indicating into is it its itself keeping left likely look looks lv mainly may measured
  measures might moreover most move moves moving muscle myocardial myocardium noted observed of on or otherwise
  outline over overall percent picture possible possibly present probably range reflects relatively remain
  remains seem seems seen segment segments show shown shows sign signs since so study suggest suggesting
  suggestive suggests systole systolic than that the their there therefore these this throughout thus to
  toward towards value ventricle ventricular view was well were whereas which while whole with yet
