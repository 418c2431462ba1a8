# The test split of epistroma-grey: cdscore evaluate --config configs/evaluate-epistroma-grey.yaml
dataset: ../../shared/data/epistroma-grey
split: test
model: epithelium
