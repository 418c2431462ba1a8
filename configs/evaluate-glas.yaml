# The test split of glas: cdscore evaluate --config configs/evaluate-glas.yaml
dataset: ../../shared/data/glas
split: test
model: epithelium
