# The published network on the tmarker training images, for a few minutes: enough to see it learn.
name: retinanet-short
architecture: retinanet-resnet18
backbone: timm/resnet18.a1_in1k
crop: 256
batch: 16
epoch_steps: 50
weight_decay: 0.01
phases:
  - {steps: 150, learning_rate: 0.0007, backbone_rate_share: 0.3}
dataset:
  - path: ../../shared/data/tmarker
    validation_groups: [pca_1]
