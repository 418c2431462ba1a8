# The test split of monusac: cdscore evaluate --config configs/evaluate-monusac.yaml
dataset: ../../shared/data/monusac
split: test
radius_um: 3
stain: he
classes: {macrophage: other, neutrophil: other}
# Its stroma is not marked.
complete: [immune, tumor]
