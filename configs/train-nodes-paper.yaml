# The node study's U-Net, on your own outlined slides:
#   cdscore train --config configs/train-nodes-paper.yaml --dataset outlined.csv
nodes: true
architecture: unet-resnet50
backbone: timm/resnet50.a1_in1k
composed: 0
weight_decay: 0
crop: 512
batch: 8
# 28 epochs of their 1,516 windows.
epoch_steps: 190
phases:
  - {steps: 5320, learning_rate: 0.0001}
