#!/bin/sh
# Installs the peers, then runs the benchmark with loopback as its only network: Restate looks for updates at start.
set -e
cd "$(dirname "$0")"
npm ls --silent >/dev/null 2>&1 || npm ci --silent >&2
node --import=tsx prepare.ts
[ "$(id -u)" = 0 ] && user= || user='--map-current-user --keep-caps'
if unshare --net $user ip link set lo up 2>/dev/null; then
  exec unshare --net $user sh -c 'ip link set lo up && exec "$@"' sh node --import=tsx main.ts "$@"
fi
echo "There is no unshare or ip here, so the peers can reach the network." >&2
exec node --import=tsx main.ts "$@"
