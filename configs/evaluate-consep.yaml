# The test split of consep: cdscore evaluate --config configs/evaluate-consep.yaml
dataset: ../../shared/data/consep
split: test
radius_um: 3
