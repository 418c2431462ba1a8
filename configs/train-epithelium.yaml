# Trains the built-in map of epithelium: cdscore train --config configs/train-epithelium.yaml
# models/epithelium.md describes the data sets, which are expected in ../shared/data beside the checkout.
name: epithelium
architecture: unet-epithelium
backbone: he
seed: 1
batch: 24
epoch_steps: 1000
weight_decay: 0.01
terms: Non-commercial research only; most of the data has no confirmed open licence.

phases:
  - {steps: 200, learning_rate: 0.004, backbone_rate_share: 0}
  - {steps: 11000, learning_rate: 0.002, backbone_rate_share: 0.5}
  - {steps: 200, learning_rate: 0.00003, quantized: true}

dataset:
  # H&E with masks, as it is and restained as IHC.
  - {path: ../../shared/data/nki-vgh, share: 3.5, validation_groups: [nki_111, nki_116], credit: &nki "Beck et al. 2011; licence not confirmed"}
  - {path: ../../shared/data/nki-vgh, share: 3, restain: true, credit: *nki}
  - {path: ../../shared/data/wsss4luad, share: 2, validates: false, credit: &wsss "WSSS4LUAD, Han et al. 2022; licence not confirmed"}
  - {path: ../../shared/data/wsss4luad, share: 1.5, restain: true, credit: *wsss}
  - {path: ../../shared/data/glas, share: 1, validation_groups: [p2, p15], credit: &glas "GlaS, Sirinukunwattana et al. 2017; research only"}
  - {path: ../../shared/data/glas, share: 0.7, restain: true, credit: *glas}
  - {path: ../../shared/data/regions-misc, share: 1, validates: false, credit: &misc "BCSS, Amgad et al. 2019, CC0; OCDC, dos Santos et al., CC BY 4.0"}
  - {path: ../../shared/data/regions-misc, share: 1, restain: true, credit: *misc}

  # H&E with classified nuclei.
  - {path: ../../shared/data/consep, share: 1, validates: false, credit: &consep "CoNSeP, Graham et al. 2019, University of Warwick; licence not confirmed"}
  - {path: ../../shared/data/consep, share: 0.7, restain: true, credit: *consep}

  # Real IHC: patches of one tissue in grey, and tumor nuclei under Ki-67.
  - {path: ../../shared/data/epistroma-grey, share: 2, validation_groups: [block207, block214], credit: "Linder et al. 2012; licence not confirmed"}
  - {path: ../../shared/data/bcdata, share: 1.5, marker: Ki-67, validates: false, credit: "BCData, Huang et al., MICCAI 2020; non-commercial"}

  # Real lymphoid tissue: the patches with the most T cells, and a lymph node.
  - {path: ../../shared/data/lysto, share: 1, marker: CD3, validates: false, credit: "LYSTO, Jiao, Ciompi et al., Radboudumc; licence not confirmed"}
  - {path: ../../shared/data/distractors/cytokeratin-node-1.jpg, share: 0.5, mpp: 0.5, marker: cytokeratin, self_label_as: other, credit: &atlas "Histopathology Atlas, Serdar Balci, Memorial Pathology; CC BY 4.0"}
  - {path: ../../shared/data/distractors/cytokeratin-node-3.jpg, share: 0.4, mpp: 0.5, marker: cytokeratin, self_label_as: other, credit: *atlas}
  - {path: ../../shared/data/distractors/cytokeratin-node-3.jpg, share: 0.4, mpp: 0.5, restain: true, self_label_as: other, credit: *atlas}
