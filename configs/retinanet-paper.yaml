# The network and schedule of Wilm et al. (2023):
#   cdscore train --config configs/retinanet-paper.yaml --dataset zenodo
# To detect in the paper's tiling, add --tile-px 128 --tile-margin-px 64.
name: retinanet-paper
architecture: retinanet-resnet18
backbone: timm/resnet18.a1_in1k
crop: 256
batch: 16
epoch_steps: 313  # 5,000 patches
weight_decay: 0.01
thresholds: {immune: 0.5, tumor: 0.5, other: 0.5}
phases:
  # 5 epochs of the heads, then 50 of everything, from 5e-5 in the backbone to 1e-4 in the heads.
  - {steps: 1565, learning_rate: 0.0005, backbone_rate_share: 0, pyramid_rate_share: 0}
  - {steps: 15650, learning_rate: 0.0001, backbone_rate_share: 0.5, pyramid_rate_share: 0.7}
