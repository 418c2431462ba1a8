# Trains the built-in likelihood model: cdscore train --config configs/train-likelihood.yaml
# models/likelihood.md describes the data sets, which are expected in ../shared/data beside the checkout.
name: likelihood
architecture: likelihood
teacher: ihc
seed: 1
epoch_steps: 750
terms: Non-commercial research only; LYSTO has no confirmed open licence.

phases:
  - {steps: 1500, learning_rate: 0.01}
  - {steps: 2250, learning_rate: 0.01, mine_negatives: true}
  - {steps: 150, learning_rate: 0.0001, mine_negatives: true, quantized: true}

dataset:
  - path: ../../shared/data/lysto
    share: 22
    validation_groups: [breast_2, colon_13, prostate_2]
    credit: &lysto LYSTO, Jiao, Ciompi et al., Radboudumc; licence not confirmed
  - path: ../../shared/data/ihc-unlabelled
    share: 6
    credit: *lysto

  # Real pigment, and dense lymphocytes that carry no T-cell stain.
  - path: ../../shared/data/distractors/anthracosis-he-1.jpg
    mpp: 0.5
    count: 0
    credit: &atlas Histopathology Atlas, Serdar Balci, Memorial Pathology; CC BY 4.0
  - {path: ../../shared/data/distractors/anthracosis-he-2.jpg, mpp: 0.5, count: 0, credit: *atlas}
  - {path: ../../shared/data/distractors/cytokeratin-node-1.jpg, mpp: 0.5, count: 0, credit: *atlas}
  - {path: ../../shared/data/distractors/cytokeratin-node-2.jpg, mpp: 0.5, count: 0, credit: *atlas}
