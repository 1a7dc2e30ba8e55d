# What an Impression must say, and in what order. Names are those of the ontology.

# Thrombus, vegetation, mass, dissection, tamponade, abscess and a prosthesis's faults are critical
# (../reading/cues.yaml). Anything moderate or worse is significant. These lists rank the rest, by aspect.
critical: [compression]
significant ungraded: [systolic function, wall motion, stenosis, effusion, prosthesis, shunt, ischemia, constriction,
  cardiomyopathy]
notable ungraded: [interventricular septum / wall motion, left atrial appendage / device, interatrial septum / device,
  mitral valve / device, tricuspid valve / device, left ventricle / device]
notable when mild: [systolic function, wall motion, stenosis, effusion, shunt, prolapse, pressure]
minor ungraded: [inferior vena cava / size, collapse, thickening, calcification, flow, device, wall motion, pulmonic valve / regurgitation]
# These are minor whatever their aspect.
incidental: [false tendon, Chiari network, Eustachian valve, fat pad, Lambl excrescence, sigmoid septum, lipomatous]
# Of a replaced valve these are significant when mild, and critical when worse.
prosthesis faults: [stenosis, regurgitation, leaflet motion]
# Minor findings are written while an Impression has fewer worse ones than this, or if the draft has them.
crowded: 3
never crowded out: [left ventricle / systolic function, device, inferior vena cava / size]
# These minor findings are written only if they have no grade, and their structure has a worse finding.
background: [thickening, calcification, atherosclerosis, flow, morphology, pulmonic valve / regurgitation]
# Minor findings that are always written beside one of these.
minor beside:
  shunt: [right ventricle / size, right atrium / size, left ventricle / size]
  pressure: [right ventricle / size]
  regurgitation: [left ventricle / size]
  effusion: [inferior vena cava / collapse]
  stenosis: [= / regurgitation]
  prosthesis: [= / regurgitation]
  wall thickness: [= / diastolic function]
  systolic function: [= / size]
# A finding on the left goes without saying beside an abnormal one of its structure on the right.
goes without saying:
  leaflet motion / decreased: [stenosis, calcification]
  leaflet motion / moderate: [stenosis]
  leaflet motion / severe: [stenosis]
  thickening / present: [calcification, stenosis]
  wall motion / increased: [systolic function]
  wall motion / borderline: [systolic function]
# Like critical findings, these are quoted where their sentence says more than a phrase would.
in full: [shunt, cardiomyopathy, constriction, ischemia]
# From the least to the worst. A finding with no grade stands at `present`.
grades: [trace, trace to mild, borderline, mild, mild to moderate, present, moderate, moderate to severe, severe]

# An LVEF under each limit counts as this grade.
lvef: {30: severe, 41: moderate, 50: mild to moderate}
# A number within these bounds, in its standard unit, is stated whatever the words beside it say.
significant numbers:
  av_area: {at most: 1.5}
  av_mean_gradient: {at least: 20}
  av_peak_gradient: {at least: 36}
  av_peak_velocity: {at least: 3}
  mv_mean_gradient: {at least: 5}
  tv_mean_gradient: {at least: 5}
  pv_peak_gradient: {at least: 36}
  lvot_peak_gradient: {at least: 30}
  pasp: {at least: 50}
  rvsp: {at least: 50}
  aortic_root_diameter: {at least: 4.5}
  ascending_aorta_diameter: {at least: 4.5}
  aortic_arch_diameter: {at least: 4.5}
  descending_aorta_diameter: {at least: 4}
  tr_peak_velocity: {at least: 3.4}
  tr_peak_gradient: {at least: 46}
  septal_thickness: {at least: 1.5}
  posterior_wall_thickness: {at least: 1.5}
# These rank with a severe lesion.
severe numbers:
  av_area: {at most: 1.0}
  mv_area: {at most: 1.5}
  av_mean_gradient: {at least: 40}
  av_peak_velocity: {at least: 4}
  mv_mean_gradient: {at least: 10}
  lvot_peak_gradient: {at least: 50}
  pasp: {at least: 70}
  rvsp: {at least: 70}
  aortic_root_diameter: {at least: 5}
  ascending_aorta_diameter: {at least: 5}
notable numbers:
  rap: {at least: 15}
  pasp: {at least: 40}
  rvsp: {at least: 40}
  tr_peak_velocity: {at least: 3}
  tr_peak_gradient: {at least: 36}
  ascending_aorta_diameter: {at least: 4.1}
  aortic_root_diameter: {at least: 4.1}
  lv_global_longitudinal_strain: {at least: -15}
# A number on the left is left out where one on the right is stated.
says less:
  mv_peak_gradient: [mv_mean_gradient]
  tr_peak_velocity: [pasp, rvsp]
  tr_peak_gradient: [pasp, rvsp]
  rvsp: [pasp]
  la_diameter: [la_volume_index]
  av_peak_gradient: [av_mean_gradient]

# The numbers that go with an abnormal finding of at least this grade.
key numbers:
  left ventricle / wall thickness: {from: present, numbers: [septal_thickness]}
  left ventricle / cardiomyopathy: {numbers: [lv_global_longitudinal_strain]}
  left ventricle / size: {from: moderate, numbers: [lv_diastolic_diameter]}
  left ventricle / flow: {numbers: [lvot_peak_gradient]}
  right ventricle / systolic function: {numbers: [tapse]}
  right ventricle / pressure: {numbers: [rvsp, pasp]}
  pulmonary artery / pressure: {numbers: [pasp, rvsp]}
  left atrium / size: {from: present, numbers: [la_volume_index, la_diameter]}
  aortic valve / stenosis: {numbers: [av_peak_velocity, av_mean_gradient, av_peak_gradient, av_area]}
  aortic valve / prosthesis: {numbers: [av_mean_gradient, av_peak_gradient]}
  aortic valve / regurgitation: {from: moderate, numbers: [ar_vena_contracta, ar_pressure_half_time]}
  mitral valve / stenosis: {numbers: [mv_mean_gradient, mv_peak_gradient, mv_area]}
  mitral valve / prosthesis: {numbers: [mv_mean_gradient]}
  mitral valve / device: {numbers: [mv_mean_gradient]}
  mitral valve / regurgitation: {from: moderate, numbers: [mr_orifice_area, mr_volume]}
  tricuspid valve / stenosis: {numbers: [tv_mean_gradient]}
  tricuspid valve / prosthesis: {numbers: [tv_mean_gradient]}
  pulmonic valve / stenosis: {numbers: [pv_peak_gradient, pv_mean_gradient]}
  pulmonic valve / prosthesis: {numbers: [pv_peak_gradient, pv_mean_gradient]}
  pericardium / effusion: {from: mild to moderate, numbers: [lesion_size]}
  inferior vena cava / size: {numbers: [rap]}
  aorta / size: {numbers: [aortic_root_diameter, ascending_aorta_diameter, aortic_arch_diameter, descending_aorta_diameter]}

# These also take a significant number of their own aspect, or of their valve's opening.
take telling numbers: [prosthesis, calcification, thickening, wall thickness]

# Normal findings that are worth a statement, if the report makes it. `?` is any structure.
normal findings:
  always:
    - left ventricle / systolic function
    - left atrial appendage / thrombus
  # Where nothing abnormal is stated.
  in a normal study:
    - left ventricle / size
    - left ventricle / wall motion
    - right ventricle / systolic function
    - right ventricle / size
    - valves / morphology
    - valves / stenosis
    - valves / regurgitation
    - heart / morphology
    - heart / systolic function
    - heart / size
    - pericardium / effusion
  # Beside a significant finding with this aspect, part or qualifier. `=` is the same structure.
  beside:
    effusion: [pericardium / tamponade]
    prosthesis: [= / leaflet motion, = / regurgitation]
    apex: [left ventricle / thrombus]
    aneurysm: [= / thrombus]
    vegetation: ["? / abscess"]
  # Where the indication has one of these words, and the lesion is found nowhere.
  asked by:
    endocarditis|vegetat|bacter[ae]+mia|fever|sepsis: [heart / vegetation, valves / vegetation, aortic valve / vegetation,
      mitral valve / vegetation, tricuspid valve / vegetation, pulmonic valve / vegetation]
    stroke|embol|\btia\b|\bcva\b|thromb|cardioversion: ["? / thrombus", interatrial septum / shunt]
    pericard|effusion|tamponade: [pericardium / effusion]
    dissection: [aorta / dissection]
    chest pain|infarct|troponin|stemi: [left ventricle / wall motion]

# The model reads no clause that has only normal findings and numbers, other than these.
in the prompt:
  always: [left ventricle / systolic function, left atrial appendage / thrombus, lesion_size]
  where nothing is significant: [left ventricle / wall motion, pericardium / effusion]

# Denials of these are gathered apart from their valves' lines.
denied together: [vegetation]
first in its line: [systolic function, lvef, prosthesis, effusion]
# Each line of an Impression, with the structures or findings that it holds. Lines of one rank keep this order.
# Any other structure has a line of its own.
lines:
  left ventricle: [left ventricle, left atrium / pressure]
  right ventricle: [right ventricle, interventricular septum / wall motion]
  heart: [heart]
  aortic valve: [aortic valve]
  mitral valve: [mitral valve]
  tricuspid valve: [tricuspid valve]
  pulmonic valve: [pulmonic valve]
  pulmonary pressure: [pulmonary artery / pressure, right ventricle / pressure, tricuspid valve / flow]
  left atrium: [left atrium, left atrial appendage]
  right atrium: [right atrium, right atrial appendage]
  aorta: [aorta]
  atrial lead: [right atrium / device]
  ventricular lead: [right ventricle / device]
  pericardium: [pericardium, right ventricle / compression, right atrium / compression, left atrium / compression]
  inferior vena cava: [inferior vena cava, right atrium / pressure]
