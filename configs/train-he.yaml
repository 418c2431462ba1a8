# Trains the built-in H&E model: cdscore train --config configs/train-he.yaml
# models/he.md describes the data sets, which are expected in ../shared/data beside the checkout.
name: he
stain: he
seed: 1
epoch_steps: 1000
terms: Non-commercial research only; two of the three data sets have no confirmed open licence.

phases:
  - {steps: 12000, learning_rate: 0.004}
  - {steps: 1000, learning_rate: 0.00005, quantized: true}

dataset:
  - path: ../../shared/data/brca-m2c
    share: 5
    credit: BRCA-M2C, Abousamra et al., ICCV 2021; BSD-3-Clause
  - path: ../../shared/data/consep
    share: 3
    validation_groups: [train_3, train_12, train_21]
    credit: CoNSeP, Graham et al. 2019, University of Warwick; licence not confirmed
  - path: ../../shared/data/crchisto
    share: 2
    credit: CRCHistoPhenotypes, Sirinukunwattana et al. 2016, University of Warwick; research only
