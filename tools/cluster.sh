#!/usr/bin/env bash
# Runs a whole cluster on loopback until it is interrupted: three nats-server and three reeld, with
# each of three shards on two of them.
#
#   tools/cluster.sh DIR [REELD ARGUMENTS...]
#
# For each reeld it prints the ready line and its pid. A process that is killed stays dead, and the
# rest go on. Each one's files, log and pid are in DIR, and running this again resumes from them.
# Settings in DIR/more.toml, such as an [archive], are added to the configuration.
set -euo pipefail

if (($# == 0)) || [[ $1 == -* ]]; then
  echo "usage: tools/cluster.sh DIR [REELD ARGUMENTS...]" >&2
  exit 2
fi
mkdir -p -- "$1"
dir=$(realpath -- "$1")
shift
reeld=${REEL_BIN_DIR:-$(dirname "$(realpath "$0")")/../build/release/bin}/reeld
PATH=$PATH:/usr/sbin

fail() {
  echo "cluster.sh: $1" >&2
  exit 1
}

[[ -x $reeld ]] || reeld=$(command -v reeld) || fail "there is no reeld; tools/demo.sh builds it"
command -v nats-server >/dev/null || fail "there is no nats-server; install Debian's package"
exec {lock}>"$dir/lock"
flock --nonblock "$lock" || fail "a cluster is running in $dir already"

declare -A pids
stop() {
  trap '' INT TERM
  local kind name stopping
  for kind in reeld nats; do
    # Only these are waited for. A signal can make Bash miss the end of one that is dead already.
    stopping=()
    for name in "$kind"-{a,b,c}; do
      [[ -n ${pids[$name]:-} ]] || continue
      kill -TERM "${pids[$name]}" 2>/dev/null || continue
      kill -CONT "${pids[$name]}" 2>/dev/null || true
      stopping+=("${pids[$name]}")
    done
    ((${#stopping[@]} == 0)) || wait "${stopping[@]}" 2>/dev/null || true
  done
}
trap stop EXIT
trap 'exit 0' INT TERM HUP

# start NAME COMMAND...: it is stopped even if this script is killed outright.
start() {
  setpriv --pdeathsig KILL "${@:2}" >"$dir/$1.out" 2>>"$dir/$1.log" {lock}>&- &
  pids[$1]=$!
  echo "$!" >"$dir/$1.pid"
}

# await NAME COMMAND...: until the command succeeds, for as long as everything runs.
await() {
  local name deadline=$((SECONDS + 60))
  until "${@:2}" 2>/dev/null; do
    for name in "${!pids[@]}"; do
      kill -0 "${pids[$name]}" 2>/dev/null || fail "$name has ended: $(tail -n 1 "$dir/$name.log")"
    done
    ((SECONDS < deadline)) || fail "$1 is not ready after a minute; see $dir/$1.log"
    sleep 0.05
  done
}

is_healthy() (
  address=$(sed -n 's/^reeld ready .* http=//p' "$dir/$1.out")
  [[ -n $address ]] && exec 3<>"/dev/tcp/127.0.0.1/${address##*:}" &&
    printf 'GET /healthz HTTP/1.0\r\n\r\n' >&3 && read -r _ status _ <&3 && [[ $status == 200 ]]
)

# NATS gets a loopback address of its own. On a shared one, a second cluster could take the port of
# a server that has been killed, and the two clusters would merge.
host=127.$((1 + SRANDOM % 254)).$((SRANDOM % 256)).$((1 + SRANDOM % 254))

# The servers must know each other's ports before they start. These lie below the range that the
# kernel hands out.
ports=()
while ((${#ports[@]} < 6)); do
  port=$((10000 + SRANDOM % 20000))
  [[ " ${ports[*]} " == *" $port "* ]] || (: <>"/dev/tcp/$host/$port") 2>/dev/null || ports+=("$port")
done

urls() { printf '"nats://%s", ' "${@/#/$host:}" | sed 's/, $//'; }

index=0
for node in a b c; do
  cat >"$dir/nats-$node.conf" <<EOF
server_name: nats-$node
listen: "$host:${ports[index]}"
max_payload: 8MB
cluster {
  name: reel
  listen: "$host:${ports[index + 3]}"
  routes: [$(urls "${ports[@]:3}")]
}
EOF
  start "nats-$node" nats-server --config "$dir/nats-$node.conf" --jetstream --store_dir "$dir/nats-$node"
  index=$((index + 1))
done

cat >"$dir/reeld.toml" <<EOF
[cluster]
nats = [$(urls "${ports[@]:0:3}")]

[cluster.nodes]
a = [0, 1]
b = [1, 2]
c = [2, 0]

$(cat "$dir/more.toml" 2>/dev/null)
EOF
for node in a b c; do
  start "reeld-$node" "$reeld" --data "$dir/reeld-$node" --config "$dir/reeld.toml" --node "$node" \
    --listen 127.0.0.1:0 --http 127.0.0.1:0 "$@"
done
for name in reeld-{a,b,c}; do await "$name" is_healthy "$name"; done
for name in reeld-{a,b,c}; do echo "$(head -n 1 "$dir/$name.out") pid=${pids[$name]}"; done

wait
