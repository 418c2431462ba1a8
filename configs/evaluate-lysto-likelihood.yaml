# The likelihood map on the test split of lysto: cdscore evaluate --config configs/evaluate-lysto-likelihood.yaml
dataset: ../../shared/data/lysto
split: test
model: likelihood
