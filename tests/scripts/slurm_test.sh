#!/usr/bin/env bash
# Runs a cohort on a private, one-node Slurm on loopback, and compares it with a local run.
set -euo pipefail
cdscore=$1
PATH=$PATH:/usr/sbin
for tool in munged mungekey slurmctld slurmd sbatch squeue; do
  command -v $tool >/dev/null && continue
  echo "skipped: $tool is not installed (Debian: slurmctld slurmd slurm-client munge)"
  [[ -z ${CDSCORE_NO_SKIPS:-} ]] && exit 77
  exit 1
done
host=$(hostname -s)
if [[ $(getent ahostsv4 "$host") != 127.* ]]; then
  # The daemons listen on the address of the host's name, so that must be loopback.
  exec unshare --map-root-user --uts bash -c 'hostname localhost && exec "$@"' - "$0" "$@"
fi

work=$(mktemp -d)
chmod 755 "$work"
daemons=()
trap 'kill "${daemons[@]}" 2>/dev/null; wait; rm -rf "$work"' EXIT
cd "$work"
mkdir state spool
port=$((20000 + RANDOM % 10000))
export SLURM_CONF=$work/slurm.conf
cat >slurm.conf <<EOF
ClusterName=test
SlurmctldHost=$host(127.0.0.1)
SlurmctldPort=$port
SlurmdPort=$((port + 1))
CommunicationParameters=NoInAddrAny,NoCtldInAddrAny
SlurmUser=$(id -un)
SlurmdUser=$(id -un)
AuthInfo=socket=$work/munge.socket
StateSaveLocation=$work/state
SlurmdSpoolDir=$work/spool
SlurmctldPidFile=$work/slurmctld.pid
SlurmdPidFile=$work/slurmd.pid
ProctrackType=proctrack/linuxproc
TaskPlugin=task/affinity
SelectType=select/cons_tres
SelectTypeParameters=CR_CPU
SchedulerParameters=batch_sched_delay=0,sched_interval=1
SlurmdParameters=config_overrides
MpiDefault=none
MailProg=/bin/true
ReturnToService=2
MaxArraySize=3
NodeName=$host NodeAddr=127.0.0.1 CPUs=2 RealMemory=8000
PartitionName=short Nodes=ALL Default=YES State=UP
EOF

# wait_for DESCRIPTION COMMAND...
wait_for() {
  for _ in $(seq 600); do
    "${@:2}" && return
    sleep 0.25
  done
  echo "timed out waiting for $1" && tail -n 20 ./*.log && exit 1
}
node_is_idle() { [[ $(sinfo --noheader --format=%t 2>/dev/null) == idle ]]; }
queue_is_empty() { [[ -z $(squeue --noheader) ]]; }

mungekey --create --keyfile=munge.key
munged --foreground --force --key-file="$work/munge.key" --socket="$work/munge.socket" \
  --pid-file="$work/munge.pid" --seed-file="$work/munge.seed" >munged.log 2>&1 &
daemons+=($!)
wait_for munge test -S munge.socket
slurmctld -D >slurmctld.log 2>&1 &
daemons+=($!)
slurmd -D >slurmd.log 2>&1 &
daemons+=($!)

study="$work/a study's \$(touch ran) \"é\", <1>"
mkdir "$study"
cd "$study"
echo slide,patient,marker,regions >manifest.csv
add_slide() {
  "$cdscore" demo --seed "$1" --out "slide $1" --quiet >/dev/null 2>&1
  echo "slide $1/simulated-slide.tif,00$(($1 / 2)),CD$((3 + $1 % 2 * 5)),slide $1/simulated-slide.geojson" >>manifest.csv
}
submit() {
  "$cdscore" cohort submit manifest.csv --out cluster --partition short --cpus 1 --memory 2G --time 10 --throttle 2 \
    --task-minutes 0
  (cd "$work" && wait_for "the jobs" queue_is_empty)
}
for seed in 0 1 2 3; do add_slide $seed; done
(cd "$work" && wait_for "the node" node_is_idle)
submit
grep -Fqx '#SBATCH --array=0-2%2' cluster/slurm/1/array.sbatch
add_slide 4
submit
grep -Fqx '#SBATCH --array=0-0%2' cluster/slurm/2/array.sbatch

# The scripts of a dry run, with settings of their own and the user's way to ask for memory.
"$cdscore" cohort submit manifest.csv --out manual --dry-run --cpus 1 --margin-um 200 \
  --sbatch-option=--mem-per-cpu=1G --sbatch-option=--time=9
(cd manual/slurm/1 && sbatch array.sbatch && sbatch merge.sbatch)
(cd "$work" && wait_for "the jobs" queue_is_empty)
[[ $(grep -c ,done, manual/slides.csv) -eq 5 ]]

"$cdscore" cohort run manifest.csv --out local --quiet
"$cdscore" cohort merge manifest.csv --out local --quiet
[[ $(grep -c ,done, cluster/slides.csv) -eq 5 ]]
cmp local/slides.csv cluster/slides.csv
cmp local/patients.csv cluster/patients.csv
[[ -z $(find "$work" -name ran) ]]
echo "the cluster's tables equal the local ones"
