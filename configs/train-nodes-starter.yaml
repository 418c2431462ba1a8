# Trains nodes-starter: cdscore train --config configs/train-nodes-starter.yaml
# The overviews are expected in ../shared/data beside the checkout.
name: nodes-starter
nodes: true
architecture: unet-compact
outlines: ../data/node-outlines
composed: 400
seed: 1
epoch_steps: 3000
phases:
  - {steps: 3000, learning_rate: 0.004}
grid: {depths: [3], trees: [100, 300], learning_rates: [0.03], gammas: [0.8], min_child_weights: [1, 5]}
terms: CC BY 4.0. The outlines that it learnt from are model-labelled.

dataset:
  - path: ../../shared/data/overviews
    # Its manifest has no splits, and every case is needed to learn from.
    validates: false
    credit: Histopathology Atlas, Serdar Balci, Memorial Pathology; CC BY 4.0
