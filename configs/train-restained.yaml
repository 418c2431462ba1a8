# A quick model that has seen no CD3 or CD8 image: the start of configs/study-lysto.yaml.
name: restained
epoch_steps: 500
suppression_radius_um: 4
phases: [{steps: 1000, learning_rate: 0.004}]
dataset:
  - {path: ../../shared/data/brca-m2c, restain: true}
  - {path: ../../shared/data/consep, restain: true}
thresholds: {immune: 0.4, tumor: 0.3, other: 0.3}
