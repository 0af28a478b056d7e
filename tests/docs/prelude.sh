# shellcheck shell=bash
# What the manual's shell commands run after. Those that would not end, or would face a network, are
# tamed here; the rest run as they are written.
set -euo pipefail

# Fails unless the program's help has the verb and every option.
is_known() {
  local word help command=("$1")
  [[ ${2:--} == -* ]] || command+=("$2")
  [[ ${2:-} != map ]] || command+=("$3")
  help=$(command "${command[@]}" --help)
  [[ $help == *"Usage: "*"${command[-1]} "* ]] || { echo "there is no ${command[*]}" >&2 && return 1; }
  for word in "$@"; do
    [[ $word != --* || $help =~ ${word}[^a-z-] ]] || { echo "${command[*]} has no $word" >&2 && return 1; }
  done
}

reel-bench() { is_known reel-bench "$@"; }

arena() {
  if [[ $1 == play || $1 == watch ]]; then is_known arena "$@"; else command arena "$@"; fi
}

# It starts on loopback, and stops once it is ready.
reeld() {
  local ready arguments=("${@/#0.0.0.0:*/127.0.0.1:0}")
  [[ $* == *--listen* ]] || arguments+=(--listen 127.0.0.1:0)
  [[ $* == *--http* ]] || arguments+=(--http 127.0.0.1:0)
  coproc SERVICE { exec reeld "${arguments[@]}"; }
  local pid=$!
  read -r ready <&"${SERVICE[0]}"
  kill "$pid"
  wait "$pid"
  [[ $ready == "reeld ready"* ]]
}

curl() { command curl --silent --show-error --fail-with-body "${@/127.0.0.1:7421/$REEL_HTTP}"; }
