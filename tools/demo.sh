#!/usr/bin/env bash
# Installs what Reel needs, builds it, plays a match of Arena, and makes a video of its best play.
set -euo pipefail
# shellcheck source=tools/common.sh
source "$(dirname "$0")/common.sh"

install_packages "${build_packages[@]}"
build release arena reel reeld

bin=build/release/bin
store=build/demo
rm -rf "$store"

cat <<END

Twelve bots play for 90 s of game time, over a network with 80 ms of ping, recorded to a store in
$store. Each one that dies fetches its kill cam and plays it in a replay world, which is checked
against the server's own state on every tick.

END
"$bin/arena" match --data "$store" --match demo --seconds 90 --rtt 80

cat <<END

The best plays, found from the match's kills alone:

END
"$bin/reel" highlights demo --data "$store" --top 3 --audience all

cat <<END

What to try next, from $PWD:

  export PATH="\$PWD/$bin:\$PATH"
  arena watch demo --data $store
  arena play
  reel killcam demo --data $store --victim alpha -o build/death.mp4
  reel highlights demo --data $store -o build/best --montage

To record a game of your own, start from examples/kill_cam.cc and docs/integration.md.

Now the play of the match, drawn from the replay world as its player saw it:

END
"$bin/arena" render demo --data "$store" --highlight 1 -o build/play-of-the-match.mp4

cat <<END

To look at the match in a browser, with its kill cams and highlights:

  $PWD/$bin/reel serve --data $PWD/$store
END
