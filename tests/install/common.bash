#!/usr/bin/env bash
# What the scripts beside this one share. Each sets `work` to a folder of its own.
set -euo pipefail
root=$(cd "$(dirname "${BASH_SOURCE[0]}")/../.." && pwd)
work=''
unset "${!CONICAST_@}"

passed() {
    echo "ok after $SECONDS s: $*"
}

fail() {
    echo "FAILED: $*" >&2
    exit 1
}

# Shows a command's output only if it fails.
quietly() {
    "$@" >"$work/step.log" 2>&1 || {
        tail -n 50 "$work/step.log" >&2
        fail "$*"
    }
}

# Repeats a command until it succeeds, for a minute at most.
await() {
    local deadline=$((SECONDS + 60))
    until "$@"; do
        ((SECONDS < deadline)) || fail "waited in vain for $*; the server said: $(cat "$work/server.log")"
        sleep 0.2
    done
}

await_health() {
    await env CONICAST_LISTEN="$1" "$root/docker/healthcheck"
}

# Takes a command that runs conicast-load with a URL.
assert_streams() {
    quietly "$@" --seconds 2 --size 320x240 --json
    if ! grep -q '"failed": 0' "$work/step.log" || ! grep -q '"triangles": [1-9]' "$work/step.log"; then
        fail "no triangles came: $(cat "$work/step.log")"
    fi
}

builder() {
    buildah --root "$work/store" --runroot "$work/run" --storage-driver vfs "$@"
}

# Takes options for `buildah run`, a container, "--" and a command.
inside() {
    builder run --isolation chroot --network host "$@"
}
