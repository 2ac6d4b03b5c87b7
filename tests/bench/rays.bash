#!/usr/bin/env bash
# The sections that time the tracer.
# shellcheck disable=SC2154

# Float rays may fall on the other side of an edge, so the two tracers need agree only to 1 part in 10,000.
check_agreement() {
    local key ours theirs
    for key in hits mean_distance; do
        ours=$(number $key "$work/ours.json")
        theirs=$(number $key "$work/embree.json")
        (($(calculate "($ours / $theirs - 1) ^ 2 < 1e-8"))) || fail "$1: conicast's $key is $ours, and Embree's $theirs"
    done
}

# Takes a scene, the workers and how many tries to make. Leaves the last one's results in ours.json.
best_trace_seconds() {
    local try seconds best=1e9
    for ((try = 0; try < $3; try++)); do
        "$conicast" render "$(scene_file "$1")" --size "$size" --workers "$2" --json >"$work/ours.json"
        seconds=$(number trace_seconds "$work/ours.json")
        best=$(calculate "$seconds < $best ? $seconds : $best")
    done
    echo "$best"
}

measure_rays() {
    local scene best seconds rays ratio product=1
    printf '\n## Rays\n\nMillions of rays a second at %s on one thread, best of three.\n\n' "$size"
    echo '| Scene | Spheres and cones | Hits | Embree hits | conicast | Embree | Ratio | Embree set-up |'
    echo '| --- | ---: | ---: | ---: | ---: | ---: | ---: | --- |'
    for scene in "${scenes[@]}"; do
        best=$(best_trace_seconds "$scene" 1 3)
        "$helper" rays "$scene" >"$work/embree.json"
        check_agreement "$scene"
        rays=$(number rays "$work/ours.json")
        seconds=$(number trace_seconds "$work/embree.json")
        ratio=$(calculate "$seconds / $best")
        product=$(calculate "$product * $ratio")
        printf '| %s | %d | %d | %d | %.1f | %.1f | %.2f | %s |\n' "$scene" \
            "$(number shapes "$work/embree.json")" "$(number hits "$work/ours.json")" \
            "$(number hits "$work/embree.json")" "$(calculate "$rays / $best / 1e6")" \
            "$(calculate "$rays / $seconds / 1e6")" "$ratio" "$(grep -oP '"setup": "\K[^"]*' "$work/embree.json")"
    done
    printf '| Geometric mean | | | | | | %.2f | |\n' "$(calculate "$product ^ (1 / ${#scenes[@]})")"
}

measure_workers() {
    local scene one two rays product=1
    printf '\n## Workers\n\nMillions of rays a second at %s, best of nine.\n\n' "$size"
    echo '| Scene | One worker | Two workers | Ratio |'
    echo '| --- | ---: | ---: | ---: |'
    for scene in "${scenes[@]}"; do
        one=$(best_trace_seconds "$scene" 1 9)
        two=$(best_trace_seconds "$scene" 2 9)
        rays=$(number rays "$work/ours.json")
        product=$(calculate "$product * $one / $two")
        printf '| %s | %.1f | %.1f | %.2f |\n' "$scene" "$(calculate "$rays / $one / 1e6")" \
            "$(calculate "$rays / $two / 1e6")" "$(calculate "$one / $two")"
    done
    printf '| Geometric mean | | | %.2f |\n' "$(calculate "$product ^ (1 / ${#scenes[@]})")"
}
