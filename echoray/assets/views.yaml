# How sure the view model must be. Each figure is a probability, averaged over the frames that it looked at.
evidence:
  # To name a view that gets an EF, the clip must surely be apical, and then this view rather than its neighbours.
  apical: 0.8
  # It must outweigh all others together. Below 0.6, held-out three-chamber pictures passed as two-chamber.
  measured: {a4c: 0.5, a2c: 0.6}
  named: 0.45  # to name any other view; below this it is `other`
  # To withhold a clip as the other way round than `ef.orientation` says. A two-chamber view is nearly symmetrical.
  mirrored: {a4c: 0.5, a2c: 0.7}
  # A clip has changed view if this share of its frames is this surely no apical view.
  changed_share: 0.25
  changed: 0.8

# For each view, how a refusal describes it, and what else `labels.csv` may call it.
views:
  a4c: {description: an apical four-chamber view, also: [a4ch, ap4, 4ch]}
  a2c: {description: an apical two-chamber view, also: [a2ch, ap2, 2ch]}
  a3c: {description: an apical three-chamber view, also: [a3ch, ap3, 3ch, alax, aplax]}
  a5c: {description: an apical five-chamber view, also: [a5ch, ap5, 5ch]}
  plax: {description: a parasternal long-axis view, also: []}
  sax: {description: a short-axis view, also: [psax]}
  subcostal: {description: a subcostal view, also: [ivc]}
  m_mode: {description: M-mode, also: []}
  other:
    description: no view that the model is sure of
    also: [a4c_rv, doppler, lung, suprasternal, tee]
