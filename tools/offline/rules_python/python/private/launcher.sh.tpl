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
  if [ -z "$python" ]; then python="${key%.key}"; else PYTHONPATH="$PYTHONPATH:${key%.key}"; fi
done

# A remote executor gets the key as a plain file, which starts like "cpython-311", and must have that Python itself.
if [ ! -x "$python" ]; then
  IFS=' ' read -r tag _ <"$python.key"
  name="python3.${tag#*-3}"
  python=$(PATH="/usr/local/bin:$PATH" command -v "$name") || { echo "error: the executor has no $name" >&2; exit 127; }
fi
export PYTHONPATH PYTHONHASHSEED=0 PYTHONUTF8=1
exec "$python" -sSPB "$runfiles/%main%" "$@"
