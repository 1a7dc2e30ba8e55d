# The words that tell where a sentence ends, and whether a line break only wraps it. Case is ignored.

# A full stop after one of these never ends a sentence.
abbreviation: conc, cont, eq, approx, appr, est, sq, vs, dr, e.g, i.e, ca, incl, vel, diam, dia, grad, max, ref, st, pk, prox, asc,
  desc, lt, rt, cf, sev, fig, calc, dim, ant, post, inf, lat, sept, syst, diast, pulm, avg
# After one of these, it ends a sentence unless a value or a lower-case word follows.
shortened: mod, regurg, min, cm, mm, sec, pres, press, ao, vol, fract, frac, e.f, f.s
# A number after one of these is not a list's.
numbered: grade, type, stage, class, of, is, was

# No sentence ends with one of these.
dangling: of, the, is, are, was, were, with, without, and, or, to, at, by, in, on, an, no, not, nor, any, for, left, right, mildly,
  moderately, severely, approximately, estimated, than, from, appear, appears, ejection
# Nor, after a few words, with one of these.
inside name: mitral, aortic, ventricular, atrial, pericardial, pulmonary, cardiac, intracardiac, regional, obvious, foramen,
  (no|or|nor|of|a) patent
# A "no" followed only by these has yet to name what it denies.
unnamed: a, an, any, other, further, new, significant, hemodynamically, haemodynamically, clinically, definite, definitive, obvious,
  apparent, evident, appreciable, visible, detectable, gross, clear, overt, major, residual, recurrent, evidence, sign, signs, of,
  echocardiographic, doppler, valvular, valve, paravalvular, intracardiac, apical, mural, mobile, discrete, focal, regional, resting,
  inducible, left, right, lv, rv, la, ra, laa, lvot, ventricular, atrial, mitral, aortic, tricuspid, pulmonic, pulmonary, pericardial
# These have yet to name what they doubt or look for.
open doubt: (cannot|can not|could not|to) (exclude|rule out), r/o, (a|an|for|of|with) (possible|probable|suspected|questionable)
# So has one of these, alone in its sentence.
lone doubt: possible, probable, suspected, questionable, rule out
# Not even an empty line ends a sentence after one of these.
binding: of, or, nor, the, (of|is|for|with) (a|an)
# A full line that ends with one of these goes on.
modifier: mitral, aortic, tricuspid, pulmonary, pulmonic, ventricular, atrial, pericardial, systolic, diastolic, wall, valve, mild,
  moderate, severe, trace, significant, regional, fraction, artery, mean, peak
# So does one that ends with one of these, if the next opens with a label in lower case.
chamber: lv, rv, la, ra
# No sentence begins with one of these.
connective: or, nor, and, of, to, with, without, is, are, was, were, (abnormality|abnormalities) (is|was|are|were|or|nor)

# A form's answer, on the line below its question.
answer: (none|not) (seen|present|noted|detected|identified), none, nil, absent, negative, no, yes, present, normal
grade: trace, trivial, mild, moderate, severe
# Below a colon or a topic, an answer may also begin with one of these.
verdict: normal, small, large, mildly, moderately, severely, reduced, increased, impaired, dilated
# The last word of a heading that waits for its answer: "Diastolic function".
topic: function, motion, fraction, effusion, stenosis, regurgitation, thickness
