# shellcheck shell=bash
# Drives the real window, and judges it by its title, its pixels and the clipboard. The part defines:
#
#   title              prints the window's title
#   press KEY          such as `space` or `ctrl+c`
#   click X Y
#   screenshot FILE
#   give_clipboard     copies standard input, as another program would
#   take_clipboard     prints what another program would paste

# open_window NAME PROGRAM...
open_window() {
    window_name=$1
    in_background "$window_name.log" "${@:2}" r-pentomino --paused
    window_process=$!
    title_shows 'gen 0 · pop 5 '
    echo "ok  $window_name: the window opens"
}

has_title() {
    is_running "$window_process" || fail "the window closed: $(tail --lines 5 "$RESULTS/$window_name.log")"
    title >"$RESULTS/$window_name.title" || return 1
    grep --quiet --fixed-strings "$1" "$RESULTS/$window_name.title"
}

title_shows() {
    wait_for "'$1' in the title" has_title "$1"
}

# The middle of the screen is dark but for the pattern's five cells, each about 20 pixels square.
shows_cells() {
    local picture=$RESULTS/$window_name.png bright
    screenshot "$picture" || return 1
    bright=$(convert "$picture" -gravity center -crop 40%x40%+0+0 -colorspace gray -threshold 60% \
        -format '%[fx:round(w * h * mean)]' info:) || return 1
    ((bright >= 1500 && bright <= 2500))
}

check_drawing_and_keys() {
    wait_for "cells on the screen" shows_cells
    echo "ok  $window_name: cells are drawn"
    press space
    title_shows 'gen 1 · pop 6 '
    press BackSpace
    title_shows 'gen 0 · pop 5 '
    echo "ok  $window_name: keys step and rewind"
}

# clipboard_holds RLE_ROWS
clipboard_holds() {
    take_clipboard >"$RESULTS/$window_name.clipboard" 2>&1 || return 1
    grep --quiet --fixed-strings "$1" "$RESULTS/$window_name.clipboard"
}

check_copy() {
    press ctrl+a
    press ctrl+c
    # shellcheck disable=SC2016 # RLE ends its rows with dollar signs.
    wait_for "the window's copy on the clipboard" clipboard_holds 'b2o$2o$bo!'
    press Escape
    echo "ok  $window_name: another program gets a copy"
}

# A paste floats until a click, and nothing outside the window tells when it has begun to.
paste_lands() {
    press ctrl+v
    sleep 2
    click 200 200
    sleep 2
    ! has_title 'pop 5 '
}

# Follows `check_copy`, so that pasting the window's own older copy gives a wrong population.
check_paste() {
    give_clipboard <<<'11o!'
    wait_for "the other program's copy on the clipboard" clipboard_holds '11o!'
    wait_for "a paste" paste_lands
    title_shows 'pop 16 '
    press ctrl+z
    title_shows 'pop 5 '
    echo "ok  $window_name: another program's copy is pasted, and placed with the mouse"
}

has_closed() {
    ! is_running "$window_process"
}

check_quit() {
    press ctrl+q
    wait_for "the window close" has_closed
    wait "$window_process" || fail "the window ended with status $?"
    echo "ok  $window_name: Ctrl+Q quits"
}

# check_window NAME PROGRAM...
check_window() {
    open_window "$@"
    check_drawing_and_keys
    check_copy
    check_paste
    check_quit
}
