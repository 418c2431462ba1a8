# The test split of bcdata: cdscore evaluate --config configs/evaluate-bcdata.yaml
dataset: ../../shared/data/bcdata
split: test
marker: Ki-67
radius_um: 4
# Only its tumor cells are marked.
complete: [tumor]
