// Times lifelib for race.py. `lifelib-run tiles|hashlife|streamlife FILE GENERATIONS [OUTPUT]` prints the seconds and
// the population, and then saves the result as macrocell.
#include <chrono>
#include <fstream>
#include <iostream>

#include "upattern.h"
#include "pattern2.h"
#include "streamlife.h"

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

static void save(apg::pattern pattern, const char *path) {
    std::ofstream file(path);
    pattern.write_macrocell(file);
}

template <typename Tree> static void run_tree(const std::string &input, uint64_t generations, const char *output) {
    Tree tree(MEMORY_MIB);
    apg::pattern pattern(&tree, input);
    const auto start = Clock::now();
    apg::pattern result = pattern.advance("b3s23", generations);
    report(start, result.popcount(MODULUS));
    if (output) save(result, output);
}

static void run_tiles(const std::string &input, uint64_t generations, const char *output) {
    apg::lifetree<uint32_t, 1> tree(MEMORY_MIB);
    apg::pattern pattern(&tree, input);
    std::vector<apg::bitworld> planes{pattern.flatlayer(0)};
    Tiles universe;
    universe.insertPattern(planes);
    const auto start = Clock::now();
    universe.advance(0, 0, generations);
    report(start, universe.totalPopulation());
    if (output) {
        std::vector<apg::bitworld> result(1);
        universe.extractPattern(result);
        save(apg::pattern(&tree, result, "b3s23"), output);
    }
}

int main(int argc, char **argv) {
    if (argc != 4 && argc != 5) return 2;
    const std::string engine = argv[1];
    const uint64_t generations = std::stoull(argv[3]);
    const char *output = argc == 5 ? argv[4] : nullptr;
    if (engine == "hashlife") {
        run_tree<apg::lifetree<uint32_t, 1>>(argv[2], generations, output);
    } else if (engine == "streamlife") {
        run_tree<apg::streamtree<uint32_t, 1>>(argv[2], generations, output);
    } else {
        run_tiles(argv[2], generations, output);
    }
}
