#!/bin/sh
# Learns the ranker's weights again, and measures them: retrain_ranker.sh DATA WORK LISTS SIMLEX
#
# DATA and WORK are as for ranker.py, and LISTS as for benchmarks/ranker.py. The novels and the
# technical text are scored with weights that were learnt without them. New weights change a stage's
# result, so raise METHODS_VERSION with them.
set -eu
here=$(dirname "$0")
measure=$here/../benchmarks/ranker.py

python "$here/ranker.py" "$1" "$2" --without novels technical
python "$measure" "$2/wikipedia" --lists "$3" --pairs "$4"
for corpus in novels technical-biomed technical-government; do
    python "$measure" "$2/$corpus" --weights "$2/without-${corpus%-*}.json"
done
