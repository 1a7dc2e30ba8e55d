# The second opinion. Each abnormal finding that the grammar takes as present is held against these rules, in order.
#
#   before, after: words that stand right before or right after the finding. One match is enough.
#   unless:        words anywhere in its clause that leave the finding alone
#   unless_before: the same, up to the end of the finding
#   aspects, values: the findings that the rule is for; by default, all but prostheses and devices
#   along_lists:   it holds too for the bare names that are listed after the finding
#   makes:  historical; uncertain; unmapped (no finding, and the sentence is shown); or nothing
#
# In a pattern, ... stands for up to four words, # for a number, $ for the end of the clause, and @name for any
# phrase of that list in `word_lists`. A comma in the text is written as the word `comma`, and an
# opening bracket as `bracket`. `inside` stands for a bracket that is still open, with its words.
# `mark` is a colon, a question mark, a dash or a table's rule, and `stop` whatever ends an item of a list.
word_lists:
  procedure: replacement, repair, implantation, prosthesis, bioprosthesis, annuloplasty, valvuloplasty, valvotomy,
    commissurotomy, mitraclip, triclip, clip, clipping, myectomy, ablation, closure, occluder, pericardiocentesis, window,
    drainage, resection, excision, thrombectomy, ligation, graft, stent, stenting, surgery, operation, procedure, bentall,
    ross, transplant, transplantation, ptmc, bmv, pbmv, patch, replaced, repaired
  treatment: replacement, repair, implantation, prosthesis, bioprosthesis, annuloplasty, valvuloplasty, valvotomy,
    commissurotomy, mitraclip, clip, myectomy, ablation, pericardiocentesis, drainage, window, ptmc, bmv, pbmv
  removal: closure, repair, resection, excision, removal, ligation, correction, patch, thrombectomy, evacuation, occluder
  kind: symptomatic, known, acute, chronic, large, type (a|b), moderate, severe, critical
  removed: repaired, resected, corrected, excised, removed, ligated, patched, drained, evacuated, treated, operated, relieved,
    (surgically|percutaneously|device) closed
  after treatment: status post, s / p, post, treated (with|by), now (status post|s / p|post|with), (who|which) underwent
  still there: residual, recurrent, persistent, persists, remains, still, new, despite, paravalvular, perivalvular,
    prosthetic, now (mild|moderate|severe), leak
  measure: velocity, peak velocity, maximum, volume, fraction, effective, orifice, vena, pressure half, pulmonary hypertension,
    pisa, radius, gradient, peak gradient, deceleration, dp, index, score, area, width
  topic: assessment, evaluation, protocol, criteria, screening, surveillance, clinic, work up, workup, quantification,
    quantitation, grading, classification, follow up, guideline, prophylaxis, risk, program, team, service
  growth: a, an, mobile, large, small, round, oval, pedunculated, sessile, echogenic, echodense, lesion, attached,
    measuring, tumor, thrombus, mass [is|was|:] (seen|noted|present|identified|visualized), there, cm, mm, apical
  # With no place named and an unknown word beside it, one of these is not taken for an implant.
  everyday: lead, wire, clip, device, hardware, mechanical, replaced, replacement, artificial, graft, mosaic
  mimic: mimic, mimicking, simulate, simulating, masquerading as, (confused|mistaken) (with|for), (misread|misinterpreted) as,
    false (appearance|impression) of, pseudo
  hedge: possible, possibly, probable, probably, likely, questionable, suspected, suspicion, concern, concerning,
    worrisome, equivocal, presumed, differential, query, perhaps, may, might, could, impression of, appearance of a
  lowered to: "[comma] [which] [was|has|has been] (reduced|lowered|downgraded|decreased|improved|fell|regressed) to"
  no answer: no, none, nil, absent, negative, false, n, 0, n / a, na, unknown, pending, not (seen|present|applicable|assessed|evaluated|done)
  intended: planned, scheduled, considered, contemplated, proposed, offered, discussed, declined, refused, deferred, cancelled, canceled,
    postponed, awaited, feasible, possible, unlikely, pending, needed, required, anticipated
  taken out: removed, extracted, explanted, pulled, retrieved, discontinued

doubts:
  answered no:
    why: it is a form's question, and the answer does not assert it
    makes: unmapped
    before: grade 0, (xx|xxx|xxxx)
    after: "[mark] @no_answer stop, mark n / a, : no (mild|moderate|severe|large|reduced|dilated) ... :, [grade|severity] bracket ... ... mark @no_answer stop"
  not implanted:
    why: the implant is only spoken of
    makes: unmapped
    aspects: prosthesis, device
    along_lists: true
    before: "(declined|declines|refused|refuses|awaiting|awaits|considering|pre|before|prior to|ahead of|upcoming|need for|preparation for|anticipation of|(suitable|eligible|listed|unsuitable|favorable|favourable|unfavorable|sizing|sized|measurement|anatomy) for|(amenable|amenability) to) [a|an|the] [possible] [surgical|transcatheter]"
    after: "[is|was|has been] [being] @intended stop, (is|was|has been) [being] @intended (for|on|in|by|with|next),
      (work up|workup|planning|candidate|candidacy|referral)"
    unless: post, s / p, is seen, in place
  explanted:
    why: the implant has been taken out
    makes: historical
    aspects: prosthesis, device
    before: "@taken_out [the], (removal|extraction|explant|explantation) of [the|a|an]"
    after: "[lead|wire|system] [comma|which] [was|were|has been|have been|is] [since|now|successfully|weaned and] @taken_out,
      [lead|wire|system] (removal|extraction|explant|explantation)"
    unless_before: pre, before, prior to, for, during, awaiting, planned, residual, retained, new
    unless: planned, recommended, considered, scheduled
  recovered:
    why: it is called recovered
    makes: historical
    before: (recovered|resolved|healed) [left ventricular], (normal|normalized|recovered) from
    unless_before: partially, partly, incompletely, not
    aspects: systolic function, wall motion, cardiomyopathy, size
    values: decreased, increased, present, mild, moderate, severe
  treated for:
    why: it is what a treatment was for
    makes: historical
    before: "@procedure ... [#] (for|to (treat|reduce|relieve|correct|address)|because of) [a|an|the|her|his] [@kind] [@kind],
      @removal of [a|an|the] [@kind] [@kind], @removed"
    unless_before: residual, recurrent, persistent, planned, awaiting, guidance, guide, during, pre, before, prior to,
      partial, incomplete
  removed:
    why: it has been closed or taken out
    makes: historical
    aspects: shunt, mass, thrombus, vegetation, stenosis, dissection, effusion, tamponade, abscess
    after: "[device|surgical|percutaneous|transcatheter] @removal, [comma|which] [was|has been|is] [successfully|surgically] @removed, [comma] @after_treatment ... @removal"
    unless_before: "@still_there"
    unless: (partly|partially|incompletely) @removed, planned, awaiting
  replaced valve:
    why: the valve has been treated since
    makes: historical
    aspects: stenosis
    values: severe, present
    after: "[comma] @after_treatment ... (replacement|implantation|prosthesis|bioprosthesis)"
    unless_before: "@still_there"
  before or after treatment:
    why: it may be what the treatment was for
    makes: uncertain
    aspects: stenosis, regurgitation, effusion, tamponade
    values: severe, moderate to severe, present
    after: "[comma] @after_treatment ... @treatment"
    unless_before: "@still_there, there is"
  reason for treatment:
    why: it may be what the treatment was for
    makes: uncertain
    aspects: stenosis, regurgitation, effusion, tamponade
    values: severe, moderate to severe, present
    before: "(@treatment|replaced|repaired) [in #] (due to|secondary to|owing to|of) [@kind] [@kind],
      (replacement|repair|implantation) bracket [@kind] [@kind],
      (@treatment|replaced|repaired) for ... (with|and) [@kind]"
    unless: "@still_there, planned, awaiting, candidate, referred, failed, failure, dysfunction, degeneration"
  before treatment:
    why: it is what there was before a treatment
    makes: historical
    before: (before|prior to) [the] @procedure [comma] there was [a|an]
  since improved:
    why: it is the grade that a treatment has lowered
    makes: historical
    aspects: regurgitation, stenosis, effusion
    values: severe, moderate to severe
    after: "@lowered_to (none|trace|trivial|mild|moderate),
      (pre|before) [the] (@procedure|op) [comma] [and|but] (none|trace|trivial|mild|small|moderate)"
    unless: rest, valsalva, exercise, stress
  since improved further:
    why: it is the grade that a treatment has lowered
    makes: historical
    aspects: regurgitation, stenosis, effusion
    values: moderate
    after: "@lowered_to (none|trace|trivial|mild)"
    unless: rest, valsalva, exercise, stress, mild to moderate
  long ago:
    why: it is called remote
    makes: historical
    aspects: vegetation, thrombus, effusion, tamponade
    before: remote [mitral|aortic|tricuspid|left ventricular] [valve]
  second hand:
    why: it is taken from the chart, not from this study
    makes: uncertain
    after: "[comma] (per|by|according to) [the] (chart|history|record|referral|patient|outside|report)"
    before: (reportedly|(patient|he|she) (states|reports|says|recalls|was told)) ... ... ...
  example of what is denied:
    why: it stands in brackets after a denial
    makes: uncertain
    values: present, increased, decreased
    before: (no|without) ... inside
    unless: but, only, except, however, known, with
  list that ends in a denial:
    why: it opens a list whose end denies it
    makes: uncertain
    values: present
    after: bracket ... ... ... ... (are|were) (not|absent)
    unless: is, was, there, but
  definition:
    why: it only says where a grade begins
    makes: unmapped
    aspects: stenosis, regurgitation
    values: mild, moderate, severe
    after: "is (>|<|greater than|less than) #"
  other patients:
    why: it is said of such patients in general
    makes: uncertain
    along_lists: true
    before: (in|for|among) patients with [a|an]
    after: "[valve] are (prone|predisposed|at risk)"
    unless_before: this, the patient, a patient
  free of it:
    why: the word after it denies it
    makes: unmapped
    values: present
    aspects: thrombus, vegetation, calcification, atherosclerosis
    after: free
    unless: free floating, free wall, free edge, free margin, free in, free within
  conditional:
    why: it is only supposed
    makes: uncertain
    after: "[comma|bracket] if (present|any|real|confirmed), (is|remains|remain) (in|on) the differential, remains (a possibility|possible)"
  rule of thumb:
    why: it may only say what such a number would mean
    makes: uncertain
    before: "(>|<|greater than|less than|above|below|over|under) [:] # ... (indicates|denotes|defines|signifies) [a|an]"
  at odds:
    why: it is one number's grade, and the sentence goes on to dispute it
    makes: uncertain
    after: range [comma] (but|although|however|whereas)
  someone's initials:
    why: it stands where a person's initials or degree would
    makes: unmapped
    values: present
    aspects: stenosis, regurgitation
    before: (read|reported|performed|scanned|reviewed|dictated|typed|checked) by, (dr|doctor|prof) ... comma
    unless: there, is, has, showed, show
  never confirmed:
    why: it was only thought of
    makes: uncertain
    after: (is|was|were|has been) [initially] (considered|entertained|queried|sought) [comma] but, [is|was] (not confirmed|unconfirmed)
  fat:
    why: the space may be fat
    makes: uncertain
    aspects: effusion
    values: present
    after: "[comma] [which|that] [is] [most] (@hedge|consistent with|representing|represents|due to|from) ... fat"
  improbable:
    why: it is called improbable
    makes: unmapped
    after: "[probability|likelihood] [is|mark] (low|improbable) stop"
    unless: pressure, function, ejection, velocity, gradient, flow, strain, output, volume
  yardstick:
    why: it is only what the study is measured against
    makes: uncertain
    before: (than|below|under|unlike) [the] (expected|anticipated|required|needed|threshold|cutoff|those|that) (for|of|in|with)
      [a|an|significant]
  neither way:
    why: the sentence takes it back, or leaves it open
    makes: uncertain
    after: "[valve] (is|was) neither confirmed, ... ... (may|might|can|could) be (missed|overlooked)"
    before: not (true|the case|correct) that [there is|there are|there was] [a|an|any]
    unless: but, is seen, there is (mild|moderate|severe|trace)
  only a risk:
    why: it is what might come about
    makes: unmapped
    along_lists: true
    before: "(predispose|predisposing|predisposition|prone|susceptible|(may|might|could|can) (lead|progress)) to [a|an]"
  beyond the test:
    why: it is only what the study cannot show well
    makes: unmapped
    along_lists: true
    values: present, decreased, increased
    before: (limited|insensitive|sensitive|sensitivity|inadequate|insufficient|suboptimal|nondiagnostic) for [[the] diagnosis of] [a|an|the|small]
      [left atrial appendage|left atrial|left ventricular|valvular],
      (mask|masking|obscure|obscuring|hide|conceal|miss) [a|an|any] [small|mitral|aortic|tricuspid|pulmonic] [valve],
      (limit|limiting|limited|preclude|precluding|prevent|hamper|hinder|to) [the|accurate|adequate|reliable] (assess|estimate|assessment|evaluation|detection|estimation) [of]
  muscle's measure:
    why: mass stands among the ventricle's other measures
    makes: unmapped
    aspects: mass
    before: (increase|decrease|reduction) in [the] [left ventricular], (indexed|calculated|estimated|normal) [left ventricular],
      (by|based on|measured) [the] left ventricular,
      (geometry|thickness|volume|dimension|function|size) (and|comma) [left ventricular]
    after: (and|comma) (geometry|volume|relative wall thickness|wall thickness), (is|was) (high|low|elevated|calculated|indexed),
      (is|was) (noted|found|seen) to be (increased|elevated|normal|reduced)
    unless: mobile, pedunculated, sessile, echogenic, echodense, attached, tumor, thrombus, a mass
  muscle mass:
    why: the ventricle's mass is the weight of its muscle
    makes: unmapped
    aspects: mass
    before: (left|right) ventricular, myocardial, muscle, body
    unless: "@growth"
  name of a measurement:
    why: the lesion's name is only part of a measurement's
    makes: nothing
    values: present
    aspects: regurgitation, stenosis, mass, shunt, calcification
    after: "[jet] @measure, [tunnel] (size|length|diameter) (mm|cm)"
    unless: there is, there was
  name of a topic:
    why: the lesion's name is only a subject that was looked into
    makes: unmapped
    values: present, increased, decreased
    after: "@topic"
    before: (criteria|protocol|guideline|grading|classification) (for|of) [the]
    unless: meet, meeting, met, fulfilling, satisfy, satisfying, fulfil, fulfill, fulfilled, positive, is present
  looked for:
    why: it is only what something was done for
    makes: unmapped
    along_lists: true
    values: present
    before: (for|regarding|re) [a|an|any|the] [presence of]
    unless_before: (positive|evidence|remarkable|significant|notable|except|diagnostic|typical|classic|characteristic|criteria|account|accounting|responsible|save|but) for
  look-alike:
    why: it is only what something else resembles
    makes: unmapped
    before: "@mimic [a|an]"
  artifact:
    why: it may be an artifact
    makes: uncertain
    aspects: mass, thrombus, vegetation, dissection, spontaneous contrast, shunt, effusion
    after: "... ... (artifact|artefact|artifactual|artefactual|reverberation)"
    before: (artifact|artefact|artifactual|artefactual|reverberation) ... ...
    unless: (not|than|without|no|shadowing) [an] (artifact|artefact)
  alternatives:
    why: it is one of several possibilities
    makes: uncertain
    after: "[comma] versus"
    before: versus [a|an], differential ... ... ...
  hedged:
    why: a word of doubt stands before it
    makes: uncertain
    before: "@hedge [for|of|be|a|an] [a|an]"
