# shellcheck shell=bash
# What the integrations' demos, benchmarks and tests share. Source it after tools/common.sh.
# shellcheck disable=SC2034 # The scripts that source this use its variables.

checkout=$PWD

# fail MESSAGE [EXIT_CODE]
fail() {
  echo "$(basename "$0" .sh): $1" >&2
  exit "${2:-1}"
}

# read_demo_options ARGUMENT...: sets $server, $seconds and $as_json.
read_demo_options() {
  local usage="usage: $0 [--server HOST:PORT|URL] [--seconds N] [--json]"
  server=
  seconds=30
  as_json=false
  while (($# > 0)); do
    case $1 in
      --server)
        [[ -n ${2:-} ]] || fail "$usage" 2
        server=$2
        shift
        ;;
      --seconds)
        [[ ${2:-} =~ ^[1-9][0-9]{0,3}$ ]] || fail "$usage" 2
        seconds=$2
        shift
        ;;
      --json) as_json=true ;;
      *) fail "$usage" 2 ;;
    esac
    shift
  done
}

# Makes a folder, $work, which also takes games' own data and spools. When the script exits, it stops
# every process in $processes, and removes the folder.
make_work_folder() {
  work=$(mktemp -d)
  export XDG_DATA_HOME=$work XDG_STATE_HOME=$work
  processes=()
  trap 'kill "${processes[@]}" 2>/dev/null || true; wait; rm -rf "$work"' EXIT
}

# start_service FOLDER [URL]: starts a reeld on loopback that asks for tokens, and adds it to
# $processes. It sets $service_url to its address, $service_process to its id, and $service_key to the
# file that `reel token` signs with. To start the same service again, give its folder and its URL.
start_service() {
  local ready address=${2:-127.0.0.1:0}
  service_key=$1/key
  [[ -e $service_key ]] || head --bytes 32 /dev/urandom | base64 >"$service_key"
  exec {ready}< <(exec "$checkout/build/release/bin/reeld" --data "$1/store" --auth-key "$service_key" \
    --listen 127.0.0.1:0 --http "${address#http://}" 2>"$1/reeld.log")
  service_process=$!
  processes+=($!)
  if ! read -r -t 60 -u "$ready" _ _ _ address; then
    echo "reeld did not start: $(<"$1/reeld.log")" >&2
    return 1
  fi
  exec {ready}<&-
  service_url=http://${address#http=}
}

# token SCOPE
token() { "$checkout/build/release/bin/reel" token --auth-key "$service_key" --scope "$1"; }
