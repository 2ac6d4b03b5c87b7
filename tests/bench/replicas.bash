#!/usr/bin/env bash
# The section that puts replicas behind HAProxy, with one NATS node, all on loopback.
# shellcheck disable=SC2034,SC2154

# Takes what is awaited, then a command that is repeated until it succeeds.
await() {
    local deadline=$((SECONDS + 30))
    until "${@:2}"; do
        ((SECONDS < deadline)) || fail "$1 never came"
        sleep 0.01
    done
}

is_unused() {
    ! { : <>"/dev/tcp/127.0.0.1/$1"; } 2>/dev/null
}

# Takes a replica's port and a metric's name.
metric() {
    {
        printf 'GET /metrics HTTP/1.1\r\nHost: 127.0.0.1\r\nConnection: close\r\n\r\n' >&3
        awk -v name="$2" '$1 == name { print $2 }' <&3
    } 3<>"/dev/tcp/127.0.0.1/$1"
}

# Takes a world and a count. Sets `nats`, `proxy` and `replicas` to process ids, `ports`, and the proxy's `url`.
start_site() {
    local i nats_url proxy_port=$((12000 + RANDOM % 20000))
    rm -rf "$work/nats" "$work/proxy.out"
    : >"$work/nats.err"
    PATH=$PATH:/usr/sbin nats-server --addr 127.0.0.1 --port -1 --jetstream --store_dir "$work/nats" 2>"$work/nats.err" &
    nats=$!
    await NATS grep -q 'Server is ready' "$work/nats.err"
    nats_url=nats://$(grep -oP 'client connections on \K\S+' "$work/nats.err")
    replicas=() ports=()
    for ((i = 0; i < $2; i++)); do
        CONICAST_NATS=$nats_url start_server "$1"
        replicas+=("$server")
        ports+=("$(grep -oP ':\K[0-9]+' <<<"$url")")
    done
    until is_unused $proxy_port; do
        proxy_port=$((proxy_port + 1))
    done
    "$root/tests/replica/local-haproxy" $proxy_port "${ports[@]}" >"$work/proxy.out" 2>"$work/proxy.err" &
    proxy=$!
    await HAProxy grep -qs listening "$work/proxy.out"
    url=http://127.0.0.1:$proxy_port/
}

stop_site() {
    kill -KILL "$proxy" "${replicas[@]}" "$nats"
    wait "$proxy" "${replicas[@]}" "$nats" 2>/dev/null || true
}

# Sets `found` to the index of a replica that leads the physics (1) or does not (0).
find_replica() {
    for found in "${!replicas[@]}"; do
        [[ $(metric "${ports[found]}" conicast_physics_leader) != "$1" ]] || return 0
    done
    return 1
}

# Takes the row's title, a signal, and whether it goes to the physics leader (1) or not (0).
recovery_row() {
    local viewers=30 found signalled takeover=-
    start_site "$root/examples/courtyard.yaml" 3
    await 'a physics leader' find_replica 1
    start_viewers --viewers $viewers --seconds 8 --reconnect
    sleep 3
    await 'the replica to stop' find_replica "$3"
    signalled=$EPOCHREALTIME
    kill "-$2" "${replicas[found]}"
    wait "${replicas[found]}" 2>/dev/null || [[ $2 == KILL ]] || fail "the replica failed as it drained"
    unset "replicas[found]"
    if (($3)); then
        await 'a new physics leader' find_replica 1
        takeover=$(calculate "$EPOCHREALTIME - $signalled" %.2f)
    fi
    wait_for_viewers
    stop_site
    printf '| %s | %d | %.2f | %.2f | %s |\n' "$1" "$(number reconnections "$report")" \
        "$(calculate "$(member reconnect_ms p50 "$report") / 1000")" \
        "$(calculate "$(member reconnect_ms max "$report") / 1000")" "$takeover"
}

# Takes process ids.
cpu_seconds_of() {
    local server total=0
    for server in "$@"; do
        total+=+$(server_cpu_seconds)
    done
    calculate "$total"
}

# Prints an awk expression each for the time, the CPU time of the four kinds of process, and the rays so far.
read_meters() {
    local port rays=0
    for port in "${ports[@]}"; do
        rays+=+$(metric "$port" conicast_rays_total)
    done
    echo "$EPOCHREALTIME" "$(cpu_seconds_of "${replicas[@]}")" "$(cpu_seconds_of "$proxy")" \
        "$(cpu_seconds_of "$nats")" "$(cpu_seconds_of "$viewers_process")" "$rays"
}

# As on machines of their own, the replicas do not share a CPU, if there are enough.
pin_replicas() {
    local range cpus=() i
    for range in $(grep -oP 'Cpus_allowed_list:\s*\K.*' /proc/self/status | tr , ' '); do
        mapfile -t -O ${#cpus[@]} cpus < <(seq "${range%-*}" "${range#*-}")
    done
    for i in "${!replicas[@]}"; do
        taskset --all-tasks --pid --cpu-list "${cpus[i % ${#cpus[@]}]}" "${replicas[i]}" >/dev/null
    done
}

# Takes the numbers of replicas and of viewers.
capacity_row() {
    local scene=big-flake speed=30 moment=11.8 before after rates=() i
    "$helper" path $scene $speed >"$work/path.csv"
    start_site "$(scene_file $scene)" "$1"
    pin_replicas
    start_viewers --path "$work/path.csv" --viewers "$2" --seconds 12 --snapshots "$work" --snapshot-at $moment
    sleep 1
    read -ra before <<<"$(read_meters)"
    sleep 10
    read -ra after <<<"$(read_meters)"
    wait_for_viewers
    stop_site
    for i in 1 2 3 4 5; do
        rates+=("$(calculate "((${after[i]}) - (${before[i]})) / (${after[0]} - ${before[0]})")")
    done
    printf '| %d | %d | %.0f | %.0f | %.2f | %.2f | %.2f | %.2f | %.2f | %.2f |\n' "$1" "$2" \
        "$(member update_ms p50 "$report")" "$(member update_ms p95 "$report")" "$(calculate "${rates[4]} / $2 / 1e6")" \
        "$("$helper" wrong $scene "$work/$moment.ply" "$(calculate "$speed * $moment")" 15 0.05)" "${rates[@]:0:4}"
    rm "$work/$moment.ply"
}

measure_replicas() {
    cat <<END

## Replicas

30 viewers wander through the courtyard at $size, on three one-worker replicas behind HAProxy. A viewer is back when it has a new picture.

| Stopped | Viewers moved | Median until back, s | Last back, s | New physics leader, s |
| --- | ---: | ---: | ---: | ---: |
END
    recovery_row 'A replica, with SIGTERM' TERM 0
    recovery_row 'A replica, with kill -9' KILL 0
    recovery_row 'The physics leader, with kill -9' KILL 1
    cat <<END

Viewers orbit the big flake at $size for 12 seconds, behind HAProxy. Each replica is kept to one CPU.
The last four columns are cores.

| One-worker replicas | Viewers | Update p50, ms | p95, ms | Million rays a second each | Wrong, % | Replicas | HAProxy | NATS | Load tool |
| ---: | ---: | ---: | ---: | ---: | ---: | ---: | ---: | ---: | ---: |
END
    capacity_row 1 16
    capacity_row 2 28
    capacity_row 2 32
    capacity_row 1 32
}
