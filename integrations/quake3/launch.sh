#!/usr/bin/env bash
# Runs OpenArena for the demo, the benchmark and the tests: on loopback, announced to nobody, with
# its files in HOME, and for three hours at most. Lines written to HOME/MOD/console are its commands.
#
#   integrations/quake3/launch.sh server|client HOME [+COMMAND...]
set -euo pipefail

options=(+set com_basegame baseoa +set com_protocol 71 +set com_legacyprotocol 71
  +set fs_basepath "${OPENARENA_BASE:-/usr/lib/openarena}" +set fs_homepath "$2" +set com_pipefile console
  +set net_enabled 1 +set net_ip 127.0.0.1 +set net_port $((20000 + RANDOM % 10000))
  +set sv_master1 '""' +set sv_master2 '""')
if [[ $1 == server ]]; then
  program=ioq3ded
  options+=(+set dedicated 1)
else
  program=ioquake3
  options+=(+set cl_motd 0 +set com_introplayed 1 +set r_fullscreen 0)
  export SDL_AUDIODRIVER=dummy
fi
# The engine keeps its process id in a file in here, and asks a question if it finds an old one.
export TMPDIR=$2
exec timeout --kill-after 10 3h "/usr/lib/ioquake3/$program" "${options[@]}" "${@:3}" </dev/null
