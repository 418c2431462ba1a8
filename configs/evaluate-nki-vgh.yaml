# The test split of nki-vgh: cdscore evaluate --config configs/evaluate-nki-vgh.yaml
dataset: ../../shared/data/nki-vgh
split: test
model: epithelium
