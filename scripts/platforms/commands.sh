# shellcheck shell=bash
# Holds another system's build to the native one: the same status, standard output and files, byte for byte.

# On each line, the status that both must give, and the arguments. They run in order in one folder, so a line can read
# what an earlier one wrote. Standard input is a gzipped macrocell file.
readonly COMMANDS='0 --version
0 patterns
0 run acorn --gens 5206 --engine tiles --json -o ash.rle
0 run ash.rle --gens 100 --engine hashlife --json -o ash.rle
0 run ash.rle --json -o ash.mc.gz
0 run ash.mc.gz --gens 1 -o -
0 run gosper-gun --gens 2^1000 --engine hashlife --json -o far.mc
0 run spacefiller --gens 2^40 --json
0 run soup:512x512:7 --gens 64 --engine tiles --threads 2 --json -o threads.rle
0 run soup:128x128:7 --gens 256 --engine hashlife --threads 2 --json -o threads.mc
0 run soup:100x70:3 --rule B36/S23:T100,70 --gens 200 --engine dense --json -o torus.rle
0 run soup:48x48:4 --rule B2-a/S12 --gens 100 --engine tiles --json -o hensel.rle
0 run soup:48x48:5 --rule B2/S34H --gens 100 --engine hashlife --json -o hexagonal.rle
0 run soup:48x48:6 --rule B0123478/S01234678 --gens 51 --engine tiles --json -o b0.rle
0 run r-pentomino --gens 40 --engine cell-list -o -
0 run r-pentomino --gens 40 --engine hash-map -o -
0 run r-pentomino --gens 40 --engine single-array --board 64x64 -o -
0 run r-pentomino --gens 40 --engine dynamic-array -o -
0 run r-pentomino --gens 40 --engine neighbor-tracking --board 64x64 -o -
0 run r-pentomino --gens 40 --engine chunk-memo -o -
0 run xq4_153 --gens 4 --json -o планер-滑翔机.cells
0 run планер-滑翔机.cells -o -
0 run - --gens 8 -o -
0 run diehard --stop-when-settled --json
0 identify r-pentomino --json
0 identify copperhead --json
1 run missing.rle
1 run glider -o missing/glider.rle
2 run glider --rule B9/S23
2 run glider --gens many'

# Blanks what depends on the clock.
without_timing() {
    sed --regexp-extended 's/("(load_seconds|step_seconds|choice)":)[^,}]*/\1_/g'
}

# answer FOLDER STATUS ARGUMENTS PROGRAM...
answer() {
    local folder=$RESULTS/$1 expected=$2 arguments status=0
    read -r -a arguments <<<"$3"
    mkdir -p "$folder"
    echo "\$ lifescope $3" | tee --append "$folder.log" >>"$folder/output.txt"
    env --chdir "$folder" timeout "$PATIENCE_SECONDS" "${@:4}" "${arguments[@]}" \
        <tests/cases/gzip-macrocell.mc.gz 2>>"$folder.log" | without_timing >>"$folder/output.txt" || status=$?
    ((status == expected)) || fail "the $1 build gave status $status, not $expected, for: $3"
}

# compare_commands NAME PROGRAM...
compare_commands() {
    local status arguments
    while read -r status arguments; do
        answer native "$status" "$arguments" "$NATIVE"
        answer "$1" "$status" "$arguments" "${@:2}"
        diff --recursive --unified "$RESULTS/native" "$RESULTS/$1" || fail "the builds differ after: $arguments"
        echo "ok  $arguments"
    done <<<"$COMMANDS"
}
