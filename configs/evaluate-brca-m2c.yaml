# The test split of brca-m2c: cdscore evaluate --config configs/evaluate-brca-m2c.yaml
dataset: ../../shared/data/brca-m2c
split: test
radius_um: 3
