# The test split of monuseg: cdscore evaluate --config configs/evaluate-monuseg.yaml
dataset: ../../shared/data/monuseg
split: test
radius_um: 3
stain: he
