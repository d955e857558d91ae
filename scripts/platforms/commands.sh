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
0 run soup:300x200:3 --rule B3/S23:T300,200 --gens 2000 --engine tiles --json -o settling.rle
0 run soup:64x64:2 --gens 4096 --engine streamlife --json -o streams.rle
0 run soup:48x48:4 --rule B2-a/S12 --gens 100 --engine tiles --json -o hensel.rle
0 run soup:48x48:5 --rule B2/S34H --gens 100 --engine hashlife --json -o hexagonal.rle
0 run soup:48x48:6 --rule B0123478/S01234678 --gens 51 --engine tiles --json -o b0.rle
0 run soup:200x200:8 --rule B3/S2-i34q --gens 300 --engine hashlife --json -o hensel.mc
0 run soup:200x200:9 --rule 345/2/4 --gens 200 --engine tiles --json -o generations.rle
0 run soup:130x70:9 --rule 345/2/4:K130*,70 --gens 99 --engine diagram --json -o klein.rle
0 run soup:90x90:10 --rule LifeSuper --keep-states --gens 200 --engine tiles --json -o super.rle
0 run langtons-loop --gens 2000 --engine diagram --json -o loops.rle
0 run langtons-loop --gens 2000 --engine hashlife --json -o loops.mc
0 run soup:200x200:11 --rule R5,C0,M1,S34..58,B34..45,NM --gens 50 --engine running-sums --json -o bosco.rle
0 run soup:200x200:12 --rule R10,C0,M1,S123..212,B123..170,NM --gens 20 --engine running-sums --json -o bugs.rle
0 run soup:99x99:13 --rule R4,C3,S15-30,B20-28,NC --gens 30 --engine running-sums --json -o circle.rle
0 search --soups 200 --prefix platforms --threads 2 --json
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
    sed --regexp-extended 's/("(load_seconds|step_seconds|seconds|choice)":)[^,}]*/\1_/g'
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
