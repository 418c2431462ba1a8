# Trains the built-in IHC model, with cdscore as of e3ed48b. It starts from the weights of 0.2.0:
#   git show 856e612:models/ihc.safetensors > start.safetensors
#   cdscore train --config configs/train-ihc.yaml --from start.safetensors
# models/ihc.md describes the data sets, which are expected in ../shared/data beside the checkout.
name: ihc
architecture: compact-ihc
stain: ihc
seed: 1
epoch_steps: 1000
weight_decay: 0.01
keep_unmarked: false
terms: Non-commercial research only; most of the data has no confirmed open licence.
suppression_radius_um: 4
# Chosen in shorter runs that held the tmarker images rcc_6 and pca_1 out for validation.
thresholds: {tumor: 0.46, other: 0.46}

phases:
  # The new outputs learn first, so that they do not upset the rest.
  - {steps: 150, learning_rate: 0.01, backbone_rate_share: 0, pyramid_rate_share: 0}
  - {steps: 13000, learning_rate: 0.0009}
  - {steps: 300, learning_rate: 0.00002, quantized: true}

dataset:
  # H&E with labelled nuclei, restained as IHC.
  - path: ../../shared/data/brca-m2c
    share: 4
    restain: true
    credit: BRCA-M2C, Abousamra et al., ICCV 2021; BSD-3-Clause
  - path: ../../shared/data/consep
    share: 2.5
    restain: true
    credit: CoNSeP, Graham et al. 2019, University of Warwick; licence not confirmed
  - path: ../../shared/data/crchisto
    share: 1.5
    restain: true
    credit: CRCHistoPhenotypes, Sirinukunwattana et al. 2016, University of Warwick; research only
  - path: ../../shared/data/monusac
    share: 2
    restain: true
    classes: {macrophage: other, neutrophil: other}
    complete: [immune, tumor]
    credit: MoNuSAC, Verma et al. 2021; CC BY-NC-SA 4.0
  - path: ../../shared/data/monuseg
    share: 1
    restain: true
    credit: MoNuSeg, Kumar et al. 2019; licence not confirmed

  # Ki-67: real counterstain, and solid brown nuclei that are stained like any T cell.
  # In tmarker, other means benign, glands included, so it says nothing of lineage.
  - path: ../../shared/data/tmarker
    share: 2
    marker: Ki-67
    classes: &benign {other: unknown}
    credit: &tmarker TMARKER, Schüffler, Fuchs et al., ETH Zurich; from a GPL-2.0 repository
  - path: ../../shared/data/tmarker
    cells_column: cells_rater2
    share: 2
    marker: Ki-67
    classes: *benign
    credit: *tmarker
  - path: ../../shared/data/bcdata
    share: 2.5
    marker: Ki-67
    complete: [tumor]
    credit: BCData, Huang et al., MICCAI 2020; non-commercial
  - path: ../../shared/data/shidc
    share: 0.75
    marker: Ki-67
    classes: {lymphocyte: other, tumor_negative: unknown, tumor_positive: unknown}
    complete: []
    credit: SHIDC-B-Ki-67, Negahbani et al. 2021; non-commercial

  # Real CD3 and CD8. The model places the cells itself, guided by the counts where there are any.
  - path: ../../shared/data/lysto
    share: 11
    validation_groups: [breast_2, colon_13, prostate_2]
    credit: &lysto LYSTO, Jiao, Ciompi et al., Radboudumc; licence not confirmed
  - path: ../../shared/data/ihc-unlabelled
    share: 3.5
    credit: *lysto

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
