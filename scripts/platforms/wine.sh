# shellcheck shell=bash
# Builds for Windows, and sets up a Wine of its own to run the build in.

export WINEPREFIX=$SCRATCH/wine WINEDEBUG=-all
# Wine would offer to download .NET and a browser engine, and would add to the desktop's menus.
export WINEDLLOVERRIDES=mscoree,mshtml,winemenubuilder.exe=

WINDOWS_PROGRAM=$SCRATCH/lifescope.exe

build_for_windows() {
    local target=x86_64-pc-windows-gnu
    scripts/packages wine wine64 gcc-mingw-w64-x86-64-win32
    add_target "$target"
    # Unoptimised, which builds far sooner and needs the most stack.
    scripts/cargo build --target "$target" --config profile.dev.opt-level=0
    cp "$BUILDS/$target/debug/lifescope.exe" "$WINDOWS_PROGRAM"

    # Rust's standard library takes its random numbers from this library of Windows 10, which Wine 8.0 lacks.
    x86_64-w64-mingw32-gcc -shared -xc - -ladvapi32 -o "$SCRATCH/bcryptprimitives.dll" <<'C'
#include <windows.h>
BOOLEAN NTAPI SystemFunction036(PVOID, ULONG);
__declspec(dllexport) BOOL WINAPI ProcessPrng(PBYTE bytes, SIZE_T count) { return SystemFunction036(bytes, count); }
C
}

start_wine() {
    mkdir "$WINEPREFIX"
    trap stop_wine EXIT
    # Otherwise the server, and all of Wine's services, would start again for each command.
    wineserver --persistent >>"$RESULTS/wineboot.log" 2>&1
    wine wineboot --init >>"$RESULTS/wineboot.log" 2>&1 || fail "Wine did not start"
}

# The server knows only the programs of its own prefix.
stop_wine() {
    wineserver --kill || true
    wineserver --wait || true
    tidy_up
}
