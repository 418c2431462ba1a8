# The margin study's U-Net, on your own image and mask pairs:
#   cdscore train --config configs/train-unet-paper.yaml --dataset masks.csv --backbone-file mit-b1/model.safetensors
architecture: unet-mit-b1
backbone: nvidia/mit-b1
optimizer: radam
weight_decay: 0.0001
batch: 16
crop: 256
# 25 epochs. Set their length to the crops that your data holds, over 16.
epoch_steps: 1000
patience: 5
phases:
  - {steps: 25000, learning_rate: 0.0001}
