# Trains the built-in U-Net: cdscore train --config configs/train-unet.yaml
# models/unet.md describes the data sets, which are expected in ../shared/data beside the checkout.
name: unet
architecture: unet-compact
backbone: he
seed: 1
epoch_steps: 500
weight_decay: 0.01
terms: Non-commercial research only; two of the three data sets have no confirmed open licence.

phases:
  - {steps: 500, learning_rate: 0.004, backbone_rate_share: 0}
  - {steps: 3500, learning_rate: 0.002, backbone_rate_share: 0.2}
  - {steps: 250, learning_rate: 0.00003, quantized: true}

dataset:
  - path: ../../shared/data/consep
    share: 3
    mask_value: 2
    validation_groups: [train_3, train_12, train_21, train_9, train_22]
    credit: CoNSeP, Graham et al. 2019, University of Warwick; licence not confirmed
  - path: ../../shared/data/brca-m2c
    share: 1
    credit: BRCA-M2C, Abousamra et al., ICCV 2021; BSD-3-Clause
  - path: ../../shared/data/crchisto
    share: 1
    credit: CRCHistoPhenotypes, Sirinukunwattana et al. 2016, University of Warwick; research only
