// Times lifelib's tiles for race_states.py. `lifelib-states PLANES RULE FILE GENERATIONS` prints the seconds, and the
// number of cells in any state but 0.
#include <chrono>
#include <fstream>
#include <iostream>

#include "upattern.h"
#include "pattern2.h"

using Clock = std::chrono::steady_clock;
constexpr uint64_t MEMORY_MIB = 4096;

template <int PLANES> static void run(const std::string &rule, const std::string &file, uint64_t generations) {
    apg::lifetree<uint32_t, PLANES> tree(MEMORY_MIB);
    apg::pattern pattern(&tree, file);
    std::vector<apg::bitworld> planes;
    for (int plane = 0; plane < PLANES; plane++) planes.push_back(pattern.flatlayer(plane));
    apg::upattern<apg::UTile<PLANES, PLANES>, 16> universe;
    universe.insertPattern(planes);

    const size_t suffix = rule.find("History");
    const auto start = Clock::now();
    universe.advance(apg::rule2int(rule.substr(0, suffix)), suffix != std::string::npos, generations);
    const uint64_t population = universe.totalPopulation();
    std::cout << std::chrono::duration<double>(Clock::now() - start).count() << " " << population << "\n";
}

int main(int argc, char **argv) {
    if (argc != 5) return 2;
    const uint64_t generations = std::stoull(argv[4]);
    switch (std::stoi(argv[1])) {
    case 1: run<1>(argv[2], argv[3], generations); return 0;
    case 2: run<2>(argv[2], argv[3], generations); return 0;
    case 4: run<4>(argv[2], argv[3], generations); return 0;
    default: return 2;
    }
}
