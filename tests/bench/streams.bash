#!/usr/bin/env bash
# The sections that serve a world to viewers.
# shellcheck disable=SC2154

# Takes what watch_scene does.
stream_row() {
    local camera=orbit triangles first_picture
    (($2)) || camera=still
    watch_scene "$@"
    triangles=$(number triangles "$report")
    first_picture=$(number first_picture_ms "$report")
    printf '| %s | %s | %s | %s | %d | %.2f | %.3f | %.0f | %.0f | %.2f |\n' \
        "$1" $camera "$3" "$4" "$triangles" "$mbit_s" "$cores" "$peak_mb" "$first_picture" "$wrong_pct"
}

measure_stream() {
    local scene
    cat <<END

## Stream

One worker, on loopback, at $size. An orbit turns 30 degrees a second. One viewer runs for 4 seconds, the
first picture included. Wrong pixels are a share of those that show a surface, 0.2 seconds before the end.

| Scene | Camera | Profile | Mesh | Triangles | Mbit/s | Server cores | Peak MB | First picture, ms | Wrong, % |
| --- | --- | --- | --- | ---: | ---: | ---: | ---: | ---: | ---: |
END
    for scene in "${scenes[@]}"; do
        stream_row "$scene" 0 desktop auto 1 4
        stream_row "$scene" 30 desktop auto 1 4
        stream_row "$scene" 30 vr auto 1 4
        stream_row "$scene" 30 desktop view 1 4
    done
}

# Takes a file's name, its title and the label of the x axis, and draws the points that were gathered.
draw_plot() {
    awk -v title="$2" -v x_label="$3" -f "$here/plot.awk" "$work/points" >"$work/plot.svg"
    mv "$work/plot.svg" "$plots/$1"
    rm "$work/points"
    printf '\nThe plot is %s.\n' "$plots/$1"
}

# Takes a panel's title, x and y, and perhaps what video costs there.
add_point() {
    printf '%s\t%s\t%s\t%s\n' "$1" "$2" "$3" "${4:-}" >>"$work/points"
}

measure_viewers() {
    local viewers median slowest
    cat <<END

## Cost against viewers

The flake, on one worker, on loopback, at $size. The viewers are spread round one orbit of 12 seconds.

| Viewers | Server cores | Mbit/s each | Peak MB | Wrong, % | Median viewer's update, ms | Slowest viewer's update, ms |
| ---: | ---: | ---: | ---: | ---: | ---: | ---: |
END
    for viewers in 1 3 10 25 50 100; do
        watch_scene flake 30 desktop auto $viewers 12
        median=$(member viewer_median_ms p50 "$report")
        slowest=$(member viewer_median_ms max "$report")
        printf '| %d | %.3f | %.3f | %.0f | %.2f | %.0f | %.0f |\n' \
            $viewers "$cores" "$mbit_s" "$peak_mb" "$wrong_pct" "$median" "$slowest"
        add_point 'Server cores' $viewers "$cores" "${video_cores:+$(calculate "$viewers * $video_cores")}"
        add_point 'Mbit/s in all' $viewers "$(calculate "$viewers * $mbit_s")" \
            "${video_mbit_s:+$(calculate "$viewers * $video_mbit_s")}"
    done
    draw_plot cost-by-viewers.svg 'Cost against viewers' Viewers
}

measure_size() {
    local scene spheres
    cat <<END

## Cost against world size

Flakes of depth 3 to 6, on one worker, on loopback, at $size. One viewer makes one orbit of 12 seconds.

| Spheres | Until healthy, s | Peak MB | Server cores | Mbit/s | Wrong, % |
| ---: | ---: | ---: | ---: | ---: | ---: |
END
    for scene in flake-3 flake flake-5 big-flake; do
        watch_scene $scene 30 desktop auto 1 12
        spheres=$(grep -c '^s ' "$(scene_file $scene)")
        printf '| %d | %.2f | %.0f | %.3f | %.2f | %.2f |\n' \
            "$spheres" "$start_seconds" "$peak_mb" "$cores" "$mbit_s" "$wrong_pct"
        add_point 'Server cores for a viewer' "$spheres" "$cores" "$video_cores"
        add_point 'Mbit/s for a viewer' "$spheres" "$mbit_s" "$video_mbit_s"
        add_point 'Seconds to load' "$spheres" "$start_seconds"
        add_point 'Peak MB' "$spheres" "$peak_mb"
    done
    draw_plot cost-by-size.svg 'Cost against world size' Spheres
}

resting_row() {
    local viewers=200 alone_mb resting_mb peak_mb cpu_seconds finished
    "$helper" path "$1" 0 >"$work/path.csv"
    start_server "$(scene_file "$1")"
    # One viewer fills the mesh cache and the worker's own memory, which a crowd does not multiply.
    start_viewers --seconds 2 --path "$work/path.csv"
    wait_for_viewers
    alone_mb=$(server_megabytes VmRSS)
    start_viewers --viewers $viewers --seconds 40 --path "$work/path.csv"
    sleep 28 &
    wait $!
    cpu_seconds=$(server_cpu_seconds)
    sleep 10 &
    wait $!
    cpu_seconds=$(calculate "$(server_cpu_seconds) - $cpu_seconds")
    resting_mb=$(server_megabytes VmRSS)
    wait_for_viewers
    peak_mb=$(server_megabytes VmHWM)
    stop_server
    finished=$(member finished_ms count "$report")
    ((finished == viewers)) || fail "$1: only $finished of $viewers views were finished"
    printf '| %s | %.1f | %.3f | %.0f | %.0f | %.0f | %.0f |\n' "$1" \
        "$(calculate "$(member finished_ms max "$report") / 1000")" "$(calculate "$cpu_seconds / 10")" \
        "$alone_mb" "$resting_mb" "$peak_mb" "$(calculate "($resting_mb - $alone_mb) * 1000 / $viewers")"
}

measure_resting() {
    cat <<END

## Resting viewers

200 viewers join one worker at once, at $size, and keep still. Cores are from 28 to 38 seconds, and memory at 38.

| Scene | All finished, s | Server cores | MB before | MB at rest | Peak MB | kB for each |
| --- | ---: | ---: | ---: | ---: | ---: | ---: |
END
    resting_row flake
    resting_row molecule
}

# A ball of a million atoms at a protein's density, each listed by itself, so that no part is used twice.
print_globule() {
    printf 'data_globule\nloop_\n'
    printf '_atom_site.%s\n' group_PDB id type_symbol label_atom_id label_comp_id label_asym_id label_seq_id \
        Cartn_x Cartn_y Cartn_z
    awk 'function shaken(cell) {
        seed = seed * 16807 % 2147483647
        return 2.6 * (cell + 0.6 * seed / 2147483647)
    }
    BEGIN {
        seed = 1
        split("N C C O C", elements)
        split("N CA C O CB", names)
        for (x = -62; x <= 62; x++) for (y = -62; y <= 62; y++) for (z = -62; z <= 62; z++) {
            if (x * x + y * y + z * z > 62 * 62) continue
            printf "ATOM %d %s %s ALA A %d %.3f %.3f %.3f\n", count + 1, elements[count % 5 + 1],
                names[count % 5 + 1], count / 5 + 1, shaken(x), shaken(y), shaken(z)
            count++
        }
    }'
}

molecule_row() {
    local atoms loaded_mb first_picture
    "$conicast" info "$1" --json >"$work/info.json"
    atoms=$(number shapes "$work/info.json")
    start_server "$1"
    loaded_mb=$(server_megabytes VmHWM)
    start_viewers --seconds 6
    wait_for_viewers
    first_picture=$(number first_picture_ms "$report")
    printf '| %s | %d | %.2f | %.0f | %.0f | %.0f |\n' "${1##*/}" "$atoms" "$start_seconds" "$loaded_mb" \
        "$(server_megabytes VmHWM)" "$first_picture"
    stop_server
}

measure_molecules() {
    local name
    cat <<END

## Molecules

One worker, on loopback, at $size. One viewer wanders for 6 seconds.

| File | Atoms | Until healthy, s | Peak MB by then | Peak MB with a viewer | First picture, ms |
| --- | ---: | ---: | ---: | ---: | ---: |
END
    print_globule >"$work/globule.cif"
    molecule_row "$work/globule.cif"
    for name in 3j6r.pdb.gz 1m4x.cif.gz; do
        if [[ -e $molecules/$name ]]; then
            molecule_row "$molecules/$name"
        else
            echo "bench: $name is skipped: it is not in $molecules" >&2
        fi
    done
}
