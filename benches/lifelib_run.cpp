// Times lifelib for race.py. `lifelib-run tiles|hashlife FILE GENERATIONS` prints the seconds and the population.
#include <chrono>
#include <fstream>
#include <iostream>

#include "upattern.h"
#include "pattern2.h"

// lifelib has its taller tiles only for AVX-512.
#ifdef __AVX512F__
using Tiles = apg::upattern<apg::VTile44, 28, 44>;
#else
using Tiles = apg::upattern<apg::VTile28, 28, 28>;
#endif

using Clock = std::chrono::steady_clock;
constexpr uint64_t MEMORY_MIB = 4096;
constexpr uint32_t MODULUS = 1000000007;

static void report(Clock::time_point start, uint64_t population) {
    std::cout << std::chrono::duration<double>(Clock::now() - start).count() << " " << population << "\n";
}

int main(int argc, char **argv) {
    if (argc != 4) return 2;
    const uint64_t generations = std::stoull(argv[3]);
    apg::lifetree<uint32_t, 1> tree(MEMORY_MIB);
    apg::pattern pattern(&tree, std::string(argv[2]));

    if (std::string(argv[1]) == "hashlife") {
        const auto start = Clock::now();
        report(start, pattern.advance("b3s23", generations).popcount(MODULUS));
    } else {
        std::vector<apg::bitworld> planes{pattern.flatlayer(0)};
        Tiles universe;
        universe.insertPattern(planes);
        const auto start = Clock::now();
        universe.advance(0, 0, generations);
        report(start, universe.totalPopulation());
    }
}
