# Fine-tunes the built-in IHC model on the training split of Zenodo record 7500843:
#   scripts/fetch-zenodo zenodo
#   cdscore train --config configs/train-zenodo-fine-tune.yaml --dataset zenodo
# This has not been run on the real record.
name: ihc-zenodo
from: ihc
epoch_steps: 500
phases:
  - {steps: 6000, learning_rate: 0.0005, backbone_rate_share: 0.5, quantized: true}
terms: Non-commercial research only. The Zenodo regions are by Wilm et al. (2023), CC BY-NC 4.0.
