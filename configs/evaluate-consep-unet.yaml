# The U-Net on the test split of consep: cdscore evaluate --config configs/evaluate-consep-unet.yaml
dataset: ../../shared/data/consep
split: test
method: unet
mask_value: 2
