# A small study on the counts of lysto's three organs. It starts from a model that has seen no CD3
# or CD8 image, because the built-in one has seen all three organs:
#   cdscore train --config configs/train-restained.yaml --out build/restained
#   cdscore study configs/study-lysto.yaml
dataset: ../../shared/data/lysto
source: colon
sizes: [1, 3, 7]
fine_tuned_sizes: [1, 7]
matrix_size: 7
repeats: 2
training:
  from: ../build/restained/model.safetensors
  batch: 16
  epoch_steps: 40
  phases: &short [{steps: 80, learning_rate: 0.0001, quantized: true}]
fine_tuning: {batch: 16, epoch_steps: 40, phases: *short}
