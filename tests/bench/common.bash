#!/usr/bin/env bash
# What the sections of the benchmark share. `run` sets the programs' paths, `work` and `size`.
# shellcheck disable=SC2034,SC2154

fail() {
    echo "bench: $*" >&2
    exit 1
}

clean_up() {
    local child
    for child in $(jobs -p); do
        kill "$child" 2>/dev/null || true
    done
    wait
    rm -rf "$work"
}

# Takes a key and a JSON file, and prints the key's first number.
number() {
    grep -oP -m 1 "\"$1\": (\\{\"p50\": )?\\K[-+.0-9e]+" "$2" || fail "the results have no $1"
}

# Takes the key of a spread of times, one of its members and a JSON file.
member() {
    grep -oP -m 1 "\"$1\": \\{.*\"$2\": \\K[-+.0-9e]+" "$3" || fail "the results have no $2 of $1"
}

# Prints the value of an awk expression, by default with ten digits.
calculate() {
    awk "BEGIN { printf \"${2:-%.10g}\", ($1) }"
}

# Prints the path of a generated scene, which is made on first use.
scene_file() {
    [[ -e $work/$1.nff ]] || "$helper" nff "$1" >"$work/$1.nff"
    echo "$work/$1.nff"
}

is_healthy() {
    local address=${url#http://} status
    address=${address%%/*}
    {
        printf 'GET /healthz HTTP/1.1\r\nHost: %s\r\nConnection: close\r\n\r\n' "$address" >&3
        read -r -t 60 _ status _ <&3
    } 3<>"/dev/tcp/${address%:*}/${address#*:}" && [[ $status == 200 ]]
}

# Serves a file on one worker. Sets `server` to its process id, `url`, and `start_seconds` until it was healthy.
start_server() {
    local begun=$EPOCHREALTIME deadline=$((SECONDS + 60))
    : >"$work/server.out"
    "$conicast" serve "$1" --workers 1 --listen 127.0.0.1:0 >"$work/server.out" 2>"$work/server.err" &
    server=$!
    until url=$(grep -o 'http://[^ ]*$' "$work/server.out") && is_healthy; do
        if ((SECONDS > deadline)) || ! kill -0 "$server" 2>/dev/null; then
            fail "the server did not start: $(<"$work/server.err")"
        fi
        sleep 0.002
    done
    start_seconds=$(calculate "$EPOCHREALTIME - $begun")
}

stop_server() {
    kill "$server"
    wait "$server" || fail "the server failed: $(<"$work/server.err")"
}

server_cpu_seconds() {
    awk -v hertz="$(getconf CLK_TCK)" '{ print ($14 + $15) / hertz }' "/proc/$server/stat"
}

# Takes VmRSS for the memory now, or VmHWM for its peak.
server_megabytes() {
    awk -v key="$1:" '$1 == key { print $2 * 1024 / 1e6 }' "/proc/$server/status"
}

# Takes options of conicast-load. It runs in the background, so that a signal need not wait for it.
start_viewers() {
    report=$work/load.json
    "$load" "$url" --size "$size" --json "$@" >"$report" 2>"$work/load.err" &
    viewers_process=$!
}

wait_for_viewers() {
    wait "$viewers_process" || fail "$(<"$work/load.err")"
}

# Takes a scene, the degrees a second of its orbit, a profile, a mesh mode, the viewers and the seconds.
# Sets `cores`, `peak_mb`, `wrong_pct`, and each viewer's `mbit_s`, and leaves the rest in `report`.
# Each run has a new server, so none gains from an earlier one's cache.
watch_scene() {
    local scene=$1 speed=$2 profile=$3 mesh=$4 viewers=$5 seconds=$6
    local moment=$((seconds - 1)).8 allowance=(15 0.05) cpu_seconds bytes
    # The fovea and slope of proto/PROTOCOL.md. At rest, the desktop profile sharpens to one pixel everywhere.
    if [[ $profile == vr ]]; then
        allowance=(8 0.25)
    elif ((speed == 0)); then
        allowance=(0 0)
    fi
    "$helper" path "$scene" "$speed" >"$work/path.csv"
    start_server "$(scene_file "$scene")"
    cpu_seconds=$(server_cpu_seconds)
    start_viewers --viewers "$viewers" --seconds "$seconds" --profile "$profile" --mesh "$mesh" \
        --path "$work/path.csv" --snapshots "$work" --snapshot-at "$moment"
    wait_for_viewers
    seconds=$(number seconds "$report")
    bytes=$(number bytes "$report")
    cores=$(calculate "($(server_cpu_seconds) - $cpu_seconds) / $seconds")
    mbit_s=$(calculate "$bytes * 8e-6 / $seconds / $viewers")
    peak_mb=$(server_megabytes VmHWM)
    stop_server
    wrong_pct=$("$helper" wrong "$scene" "$work/$moment.ply" "$(calculate "$speed * $moment")" "${allowance[@]}")
    rm "$work/$moment.ply"
}
