# The test split of wsss4luad: cdscore evaluate --config configs/evaluate-wsss4luad.yaml
dataset: ../../shared/data/wsss4luad
split: test
model: epithelium
