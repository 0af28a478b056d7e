#!/usr/bin/env bash
# Installs what Reel needs, builds it, and plays a match of Arena with a kill cam for every death.
set -euo pipefail
# shellcheck source=tools/common.sh
source "$(dirname "$0")/common.sh"

install_packages "${build_packages[@]}"
build release arena reel reeld

bin=build/release/bin
store=build/demo
rm -rf "$store"

cat <<END

Twelve bots play for a minute of game time, recorded to a store in $store. Each one that dies
fetches its kill cam and plays it in a replay world, which is checked against the server's own
state on every tick.

END
"$bin/arena" match --data "$store" --match demo --seconds 60

cat <<END

What to try next, from $PWD:

  export PATH="\$PWD/$bin:\$PATH"
  reel info demo --data $store
  reel events demo --data $store --type kill
  reel killcam demo --data $store --victim alpha -o $store/death.reel
  reel export $store/death.reel -o - | head -3

To record a game of your own, start from examples/kill_cam.cc and docs/integration.md.
END
