# The test split of lysto: cdscore evaluate --config configs/evaluate-lysto.yaml
dataset: ../../shared/data/lysto
split: test
