# shellcheck shell=bash
# What every part needs: folders, builds, waiting and tidying up. Parts run from the project's root.

set -euo pipefail

PATH=$PATH:${CARGO_HOME:-$HOME/.cargo}/bin
export LC_ALL=C.UTF-8
# Nothing here may reach the desktop that it was started from.
unset DISPLAY WAYLAND_DISPLAY WAYLAND_SOCKET SWAYSOCK DBUS_SESSION_BUS_ADDRESS

# Only a failure waits this long.
readonly PATIENCE_SECONDS=120

BUILDS=$(realpath --canonicalize-missing "${CARGO_TARGET_DIR:-target}")
NATIVE=$BUILDS/debug/lifescope
RESULTS=$BUILDS/platforms/$(basename "$0")
rm -rf "$RESULTS"
mkdir -p "$RESULTS"

# Not among the results, since a socket's path must be short.
SCRATCH=$(mktemp --directory)
started=()

fail() {
    echo "FAILED: $*. See $RESULTS" >&2
    exit 1
}

# in_background LOG COMMAND...
in_background() {
    "${@:2}" </dev/null >>"$RESULTS/$1" 2>&1 &
    started=("$!" "${started[@]}")
}

# Ends what `in_background` started and is still running, the latest first.
stop_background() {
    local process
    for process in "${started[@]}"; do
        if is_running "$process"; then
            kill "$process" 2>/dev/null || true
            wait "$process" || true
        fi
    done
    started=()
}

is_running() {
    grep --quiet --line-regexp "$1" <<<"$(jobs -pr)"
}

tidy_up() {
    stop_background
    rm -rf "$SCRATCH"
}
trap tidy_up EXIT

# wait_for WHAT COMMAND...
wait_for() {
    local deadline=$((SECONDS + PATIENCE_SECONDS))
    until "${@:2}"; do
        ((SECONDS < deadline)) || fail "never saw $1"
        sleep 0.3
    done
}

add_target() {
    [[ -d $(rustc --print target-libdir --target "$1") ]] || rustup target add "$1"
}

build_native() {
    scripts/packages gcc libc6-dev
    scripts/cargo build
    [[ -x $NATIVE ]] || fail "the build left no $NATIVE"
}
