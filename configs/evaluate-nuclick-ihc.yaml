# The test split of nuclick-ihc: cdscore evaluate --config configs/evaluate-nuclick-ihc.yaml
dataset: ../../shared/data/nuclick-ihc
split: test
# Its labels miss clear cells, so only recall means anything.
complete: []
