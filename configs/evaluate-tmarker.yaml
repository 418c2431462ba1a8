# The test split of tmarker: cdscore evaluate --config configs/evaluate-tmarker.yaml
dataset: ../../shared/data/tmarker
split: test
marker: Ki-67
