# The entropy method on the test marks of bcdata: cdscore evaluate --config configs/evaluate-bcdata-entropy.yaml
dataset: ../../shared/data/bcdata
split: test
method: entropy
