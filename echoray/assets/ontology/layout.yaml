# The words by which the parts of a template are known. Case is ignored.
layout:
  # A field with one of these labels is about a person or the paperwork.
  header: (patient|pt|patient's|family|given|first|last) name, name [of patient|of the patient], patient, mrn, mr (no|number|#),
    mr#, (medical record|hospital|nhs|chi|unit|account|accession|order|case|chart|registration|reg|op|ip|opd|ipd|bill|lab|tape|study|visit) (no|number|id|#),
    uhid, (patient|pt) id, id, accession, dob, date of birth, birth date, age [/ sex|/ gender], age/sex, age/gender, sex, gender, race,
    address, phone, tel, fax, ward, room, bed, location, patient (location|class|status), site, facility, department,
    (referring|ordering|requesting|attending|reading|interpreting|performing|reporting|ordered|referred|requested|ref|ref.|performed|reported) (physician|provider|doctor|clinician|md|dr|by),
    signed, sonographer, technologist, technician, tech, operator, physiologist, fellow, nurse, physician, cardiologist, consultant, cc, copy to,
    machine, equipment, [study|exam|report|test|scan] date [/ time|and time|of study|of exam|of service], date/time, cpt [code]
  # A line that opens like this closes the report.
  signature: "prepared and [electronically] (authenticated|signed) by, [report|this report was|this report has been|study] [electronically|digitally] (signed|authenticated|verified|finalized|finalised|approved|authorised|authorized|dictated|transcribed|confirmed|validated|attested) (by|on|off by),
    [report] (electronically|digitally) signed, e-signed, [electronic] signature, (reported|interpreted|read|reviewed and signed) by (dr|prof|doctor),
    end of report"
  # Before numbers in brackets, these mark a normal range.
  normal range: normal [range|value|values|limit|limits], norm, nl, nml, n, nr, nv, ref [range|value], ref., reference [range|value|values|interval],
    range, uln, lln, upper limit [of normal], lower limit [of normal], expected, abnormal, male, female, men, women, m, f
  # A bracket that opens with one of these gives a limit, whatever words lead to its number.
  limit: (upper|lower) (limit|limits) [of normal], uln, lln, normal (range|value|values|for), reference, cutoff, cut-off, threshold
  # In a footnote, one of these after a bound says what it would mean.
  defines: indicates, suggests, denotes, defines, is considered, is defined as, is abnormal, is normal, =
  # The grades of a grading key or a legend.
  key grade: normal, [mildly|moderately|severely] (abnormal|dilated|enlarged|reduced|impaired|increased|elevated), mildly, moderately,
    severely, mild, moderate, mod, severe, very severe, critical, trace, trivial, borderline, hyperdynamic, small, large, diffuse, none,
    hyperkinetic, hyperkinesis, hypokinetic, hypokinesis, hypokinesia, akinetic, akinesis, akinesia, dyskinetic, dyskinesis,
    dyskinesia, aneurysmal, aneurysm, not (seen|visualized|visualised|scored), (cannot|unable to) (interpret|score)
  # One of these among choices between slashes shows a form on which the choice is not marked.
  negative option: normal, none, nil, absent, intact, no
  choices: present/absent, absent/present, yes/no, no/yes, normal/(abnormal|enlarged|dilated|thickened), mild/(mod|moderate)/severe
  # Beside a number in a table, the software's comparison with its normal range.
  flag: h, l, hh, ll, n, high, low, abnormal, wnl
  # The heads of a table's columns.
  name column: stage, phase, component, test, description, parameter, parameters, measure, measurement, measurements, dimension, dimensions, valve, valves, structure, segment,
    segments, wall, lesion, item, name, variable, chamber, chambers, doppler, index
  result column: result, results, value, values, (observed|measured|patient|actual) [value|values], observation, finding, findings
  normal column: normal [range|ranges|value|values], normals, (reference|ref|ref.) [range|ranges|value|values], range, adult (normal|range),
    (reference|ref) range (&|and) units, normal limits
  comment column: comment, comments, remark, remarks, notes, other, interpretation
  other column: unit, units, flag, z score, z-score, indexed, hr, bp, heart rate, blood pressure, dose, time, symptoms
  earlier column: (pre|pre-|pre |before )(op|operative|procedure|bypass|cpb|repair|clip|tavr|tavi|intervention)
  later column: (post|post-|post |after )(op|operative|procedure|bypass|cpb|repair|clip|tavr|tavi|intervention)
  # A wall segment's score, from 1 up.
  wall scores: normal, hypokinetic, akinetic, dyskinetic, aneurysmal
  # An addendum opens with one of these.
  addendum: addendum, addenda, addended, amendment, amended report, erratum, corrigendum, correction, corrected report, revised report
  # These open one only before a colon, or alone on a line. A final report does so after a preliminary one.
  addendum label: (revised|amended|corrected|updated) (impression|conclusion|conclusions|findings|interpretation), update,
    amended, revised, revision, edit, edited, clarification, over-read, overread, (supplementary|supplemental) (report|note), note added, added note, late entry, final report
  # Who wrote it, before either.
  author: attending, physician, cardiologist, consultant, report, clinical, late, second
  # Before a person's name.
  title: dr, doctor, prof, professor, mr, mrs, ms, miss, mx, sister, nurse, rn, np
  identifier: mrn, dob, id, uhid, ssn, (medical record|hospital|nhs|account|accession|chart) (no|number), born, pager, bleep, ext, phone
