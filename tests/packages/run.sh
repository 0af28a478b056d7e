#!/usr/bin/env bash
# Takes Reel in each of the ways that a studio can, from outside the checkout, and through to a kill
# cam. It needs the release build, and fetches what has been committed.
set -euo pipefail
# shellcheck source=tools/common.sh
source "$(dirname "$0")/../../tools/common.sh"

install_packages "${build_packages[@]}" dpkg-dev file git
checkout=$PWD
work=$(mktemp -d)
daemon=
trap '[[ -z $daemon ]] || kill "$daemon"; wait; rm -rf "$work"' EXIT
cd "$work"

fail() {
  echo "packages: $1" >&2
  exit 1
}

# serve COMMAND...: starts a reeld in place of the last, and sets $grpc and $http.
serve() {
  [[ -z $daemon ]] || { kill "$daemon" && wait "$daemon"; }
  coproc REELD { exec "$@" --listen 127.0.0.1:0 --http 127.0.0.1:0 2>>reeld.log; }
  daemon=$!
  read -r -t 60 _ _ grpc http <&"${REELD[0]}" || fail "reeld did not start: $(<reeld.log)"
  grpc=${grpc#grpc=} http=http://${http#http=}
}

# expect TEXT COMMAND...
expect() {
  local said
  said=$(timeout 120 "${@:2}") || fail "${*:2} failed"
  [[ $said == *"$1"* ]] || fail "${*:2} did not say \"$1\", but: $said"
}

caught="ann caught bo on tick 30"

# make_project SOURCE BUILD CMAKE_ARGUMENTS...
make_project() {
  cmake -G Ninja -S "$1" -B "$2" --log-level=WARNING --no-warn-unused-cli "${@:3}" >/dev/null
  cmake --build "$2" --parallel "$(nproc)" >"$2.log" || fail "$(<"$2.log")"
}

run_examples() {
  expect "$caught" "$1/example-chase" "$grpc"
  expect "$caught" "$1/example-chase-c" "$grpc"
  expect "kill, ann, bo" "$1/example-http-client" "$http" chase-c bo
}

installed() {
  cmake --install "$checkout/build/release" --prefix first >/dev/null
  mv first prefix # Nothing may depend on where it was installed.
  ! grep -rlF "$checkout" prefix/lib/{cmake,pkgconfig} || fail "those name the checkout"
  serve prefix/bin/reeld --data store-1
  make_project prefix/share/reel/examples found -DCMAKE_PREFIX_PATH="$work/prefix" \
    -DCMAKE_DISABLE_FIND_PACKAGE_RocksDB=ON
  run_examples found
  make_project "$checkout/tests/packages/embedded" embedded -DCMAKE_PREFIX_PATH="$work/prefix"
  expect "bo died on tick 1" embedded/listen-server store-2
}

through_pkg_config() {
  local flags examples=prefix/share/reel/examples
  serve prefix/bin/reeld --data store-3
  export PKG_CONFIG_PATH=$work/prefix/lib/pkgconfig
  read -ra flags < <(pkg-config --cflags --libs reel)
  cc "$examples/chase.c" "${flags[@]}" -o chase-c
  expect "$caught" env LD_LIBRARY_PATH=prefix/lib ./chase-c "$grpc"
  read -ra flags < <(pkg-config --cflags --libs reel-client)
  c++ -std=c++20 "$examples/chase.cc" "${flags[@]}" -o chase
  expect "$caught" ./chase "$grpc"
  unset PKG_CONFIG_PATH
}

fetched() {
  local absent=(-DCMAKE_DISABLE_FIND_PACKAGE_{RocksDB,SDL2,GTest,Boost,simdjson}"=ON")
  serve prefix/bin/reeld --data store-4
  make_project "$checkout/tests/packages/fetched" fetched "${absent[@]}" \
    -DREEL_URL="file://$checkout" -DREEL_COMMIT="$(git -C "$checkout" rev-parse HEAD)"
  run_examples fetched/examples
  ! find fetched -name 'reeld*' -type f -executable | grep . || fail "it built more than the libraries"

  # As for a console. All but the C library's few files are compiled already.
  make_project "$checkout/tests/packages/fetched" fetched -DREEL_GRPC=OFF -DCMAKE_DISABLE_FIND_PACKAGE_gRPC=ON
  ! ldd fetched/_deps/reel-build/lib/libreel.so | grep grpc || fail "it links gRPC"
  expect "kill, ann, bo" fetched/examples/example-http-client "$http" chase-c bo
}

debian() {
  local deb start
  cpack --config "$checkout/build/release/CPackConfig.cmake" -B debs >cpack.log || fail "$(<cpack.log)"
  for deb in debs/{reel,reel-arena,libreel1,libreel-dev}_*.deb; do dpkg-deb --extract "$deb" root; done
  expect librocksdb dpkg-deb --field debs/reel_*.deb Depends
  expect /etc/reel/reeld.toml dpkg-deb --info debs/reel_*.deb conffiles
  expect libreel1 dpkg-deb --info debs/libreel1_*.deb shlibs
  apt-get install --simulate ./debs/*.deb >/dev/null || fail "apt cannot meet their dependencies"

  # The unit's own command, with its paths under this root.
  read -ra start < <(sed -nE "s#^ExecStart=(.*) [$].*#\1#; T; s#(^| )/#\1$work/root/#g; p" \
    root/lib/systemd/system/reeld.service)
  serve "${start[@]}"
  expect "kill cams played" root/usr/bin/arena match --server "$grpc" --match deb --seconds 10
  read -ra start < <(PKG_CONFIG_PATH=$(dirname "$(find root -name reel.pc)") pkg-config --cflags --libs reel)
  cc root/usr/share/reel/examples/chase.c "${start[@]}" -o chase-deb
  expect "$caught" env LD_LIBRARY_PATH="$(dirname "$(find root -name libreel.so.1)")" ./chase-deb "$grpc"
  expect '"killer":"ann"' root/usr/bin/reel killcam chase-c --victim bo -o death.reel --json --server "$grpc"

  # shellcheck disable=SC2016 # It is for the inner shell.
  local completing='source root/usr/share/bash-completion/completions/reel
    COMP_WORDS=("$@") COMP_CWORD=$(($# - 1)); _reel_complete "$1" "${!#}"; echo "${COMPREPLY[*]}"'
  expect killcam bash -c "$completing" - root/usr/bin/reel kil
  expect --victim bash -c "$completing" - root/usr/bin/reel killcam --vi
}

for way in installed through_pkg_config debian fetched; do
  "$way"
  echo "packages: $way works"
done
