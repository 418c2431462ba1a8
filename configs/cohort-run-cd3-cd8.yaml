# A starting point for a CD3 and CD8 study. Fix these before looking at outcomes:
#   cdscore cohort run slides.csv --config configs/cohort-run-cd3-cd8.yaml --out study
model: ihc
margin_um: 500
host_depth_um: 100
role:
  Mucosa: exclude
  Lymphoid aggregate: host
