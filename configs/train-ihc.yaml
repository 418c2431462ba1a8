# Trains the built-in IHC model: cdscore train --config configs/train-ihc.yaml
# models/ihc.md describes the data sets, which are expected in ../shared/data beside the checkout.
name: ihc
stain: ihc
seed: 1
epoch_steps: 1000
terms: Non-commercial research only; most of the data has no confirmed open licence.

# Chosen in runs that held the tmarker images rcc_6 and pca_1 out for validation. The thresholds are also
# where this model does best on the tmarker training images.
suppression_radius_um: 4
thresholds: {tumor: 0.4, other: 0.4}

phases:
  - {steps: 7000, learning_rate: 0.004, self_label: false}
  - {steps: 17000, learning_rate: 0.0025}
  - {steps: 1000, learning_rate: 0.00005, quantized: true}

dataset:
  # H&E with every nucleus labelled, restained as IHC.
  - path: ../../shared/data/brca-m2c
    share: 6
    restain: true
    credit: BRCA-M2C, Abousamra et al., ICCV 2021; BSD-3-Clause
  - path: ../../shared/data/consep
    share: 4
    restain: true
    credit: CoNSeP, Graham et al. 2019, University of Warwick; licence not confirmed
  - path: ../../shared/data/crchisto
    share: 3
    restain: true
    credit: CRCHistoPhenotypes, Sirinukunwattana et al. 2016, University of Warwick; research only

  # Ki-67: real counterstain and real tumor nuclei, and no immune cell however brown.
  - path: ../../shared/data/tmarker
    share: 1.75
    credit: &tmarker TMARKER, Schüffler, Fuchs et al., ETH Zurich; from a GPL-2.0 repository
  - path: ../../shared/data/tmarker
    cells_column: cells_rater2
    share: 1.75
    credit: *tmarker
  - path: ../../shared/data/bcdata
    share: 1.25
    complete: [immune, tumor]
    credit: BCData, Huang et al., MICCAI 2020; non-commercial
  - path: ../../shared/data/shidc
    share: 1.25
    classes: {lymphocyte: other}
    complete: [immune]
    credit: SHIDC-B-Ki-67, Negahbani et al. 2021; non-commercial

  # Real CD3 and CD8. The model places the cells itself, guided by the counts where there are any.
  - path: ../../shared/data/lysto
    share: 10
    validation_groups: [breast_2, colon_13, prostate_2]
    credit: LYSTO, Jiao, Ciompi et al., Radboudumc; licence not confirmed
  - path: ../../shared/data/ihc-unlabelled
    share: 2.5
    credit: LYSTO, Jiao, Ciompi et al., Radboudumc; licence not confirmed

  # Dense lymphocytes that carry no T-cell stain.
  - path: ../../shared/data/distractors/cytokeratin-node-1.jpg
    share: 0.5
    mpp: 0.5
    count: 0
    self_label_as: other
    credit: &atlas Histopathology Atlas, Serdar Balci, Memorial Pathology; CC BY 4.0
  - path: ../../shared/data/distractors/cytokeratin-node-2.jpg
    share: 0.5
    mpp: 0.5
    count: 0
    credit: *atlas
  - path: ../../shared/data/distractors/cytokeratin-node-3.jpg
    share: 0.5
    mpp: 0.5
    count: 0
    self_label_as: other
    credit: *atlas
