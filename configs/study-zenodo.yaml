# The studies of Wilm et al. (2023) with their network: 155 models, for a cluster with GPUs.
#   cdscore study configs/study-zenodo.yaml --dataset zenodo --shard 1/80
# This has not been run on the real record.
source: HNSCC
sizes: [1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 15, 22]
fine_tuned_sizes: [1, 5, 10, 15, 22]
matrix_size: 10
repeats: 5

# With no phases given, this architecture takes the paper's schedules.
training:
  architecture: retinanet-resnet18
  backbone: timm/resnet18.a1_in1k
  crop: 256
  batch: 16
  epoch_steps: 313
  weight_decay: 0.01
  thresholds: &published {immune: 0.5, tumor: 0.5, other: 0.5}
fine_tuning: {crop: 256, batch: 16, epoch_steps: 313, weight_decay: 0.01, thresholds: *published}
evaluation: {matching: assign-first, tile_px: 128, tile_margin_px: 64, artefacts: false}
