#!/bin/sh
# Inputs named *.key stand for the host's interpreter and wheels, which lie beside the files
# that they link to. So no path of this machine is in an action's key.
set -euf
runfiles="$0.runfiles"
[ -d "$runfiles" ] || runfiles="$RUNFILES_DIR"
case "$runfiles" in /*) ;; *) runfiles="$PWD/$runfiles" ;; esac

python=
PYTHONPATH="%import_paths%"
IFS='
'
for key in $(readlink -f %keys%); do
  if [ -n "$python" ]; then PYTHONPATH="$PYTHONPATH:${key%.key}"; continue; fi
  %find_python%
done
export PYTHONPATH PYTHONHASHSEED=0 PYTHONUTF8=1
exec "$python" -sSPB "$runfiles/%main%" "$@"
