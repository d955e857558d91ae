// A soup search over lifelib's headers (PyPI python-lifelib 2.5.6): the oracle and the peer for Lifescope's own.
// It stops and counts as apgsearch does, on one thread, and opens no socket. race_search.py builds and times it.
//
//   g++ -O3 -march=native -std=c++14 -I<site-packages>/lifelib lifelib_search.cpp -o lifelib-search
//   lifelib-search PREFIX COUNT [SYMMETRY] [--first N] [--each] [--patient] [--cells]
//
// Prints `apgcode count` lines, commonest first, and then `seconds S`.
//   --first N   starts at soup N instead of 0
//   --each      prints one line for each soup instead: its number, then `apgcode:count` in ASCII order
//   --patient   for exactness, not timing: removes no glider, and waits 600 quiet readings instead of 15 to 30
//   --cells     prints each soup's starting cells as `x,y`, and runs nothing
//
// The rule is the one that lifelib's headers were generated for: B3/S23 as installed. For another without B0, run
// `python -c "import lifelib; lifelib.set_rules('b36s23')"` on a private copy of the package, and compile against that.
// A Generations rule also needs -DLAYERS=N: 2 for three states, and otherwise 2 more than the bits of the states less 3.
#ifndef LAYERS
#define LAYERS 1
#endif
#ifdef __AVX512F__
#define LONG_TILES 1  // Tells hashsoup.h to centre the soup in the taller tile.
#endif

#include <algorithm>
#include <chrono>
#include <cmath>
#include <cstdio>
#include <cstring>
#include <regex>

#include "upattern.h"
#include "classifier.h"
#include "soup/hashsoup.h"

using Counts = std::map<std::string, int64_t>;
using Planes = std::vector<apg::bitworld>;
using Series = std::vector<int>;

using ShortTiles = apg::upattern<apg::VTile28, 28, 28>;
using AnyRuleTiles = apg::upattern<apg::UTile<LAYERS + 1, LAYERS>, 16>;
#ifdef LONG_TILES
using LifeTiles = apg::upattern<apg::VTile44, 28, 44>;
#else
using LifeTiles = ShortTiles;
#endif

static const std::string RULE = apg::get_all_rules().at(0);
static const bool IS_LIFE = RULE == "b3s23";
static const bool HAS_GLIDER = std::regex_match(RULE, std::regex("b3[678]*s0?23[5678]*"));

// RFC 1321, for a text that fits in one block.
static std::string short_md5(const std::string &text) {
    uint32_t words[16] = {}, state[4] = {0x67452301, 0xefcdab89, 0x98badcfe, 0x10325476};
    std::memcpy(words, (text + '\x80').data(), text.size() + 1);
    words[14] = 8 * text.size();
    const int turns[4][4] = {{7, 12, 17, 22}, {5, 9, 14, 20}, {4, 11, 16, 23}, {6, 10, 15, 21}};
    uint32_t a = state[0], b = state[1], c = state[2], d = state[3];
    for (int i = 0; i < 64; i++) {
        const uint32_t mixes[4] = {(b & c) | (~b & d), (d & b) | (~d & c), b ^ c ^ d, c ^ (b | ~d)};
        const int picks[4] = {i, 5 * i + 1, 3 * i + 5, 7 * i}, turn = turns[i / 16][i % 4];
        const uint32_t sum = a + mixes[i / 16] + words[picks[i / 16] % 16] + uint32_t(std::fabs(std::sin(i + 1)) * 4294967296.0);
        a = d, d = c, c = b, b += sum << turn | sum >> (32 - turn);
    }
    char hex[33];
    const auto swapped = [&](int i, uint32_t word) { return __builtin_bswap32(state[i] + word); };
    std::snprintf(hex, sizeof hex, "%08x%08x%08x%08x", swapped(0, a), swapped(1, b), swapped(2, c), swapped(3, d));
    return hex;
}

// The population in each of the first generations. Tiles move two at a time, so each parity has its own run.
template <class Tiles> static Series populations(apg::pattern start, size_t length) {
    Series series(length);
    for (int parity : {0, 1}) {
        Planes planes;
        for (int layer = 0; layer < LAYERS; layer++) planes.push_back(start[parity].flatlayer(layer));
        Tiles tiles;
        tiles.insertPattern(planes);
        for (size_t time = parity; time < length; time += 2, tiles.advance(0, 0, 2)) series[time] = tiles.totalPopulation();
    }
    return series;
}

// The least lag below `limit` that `fits`, or 0.
template <class Fits> static int least_lag(int limit, Fits fits) {
    for (int lag = 1; lag < limit; lag++)
        if (fits(lag)) return lag;
    return 0;
}

// The `yl` code, if the population grows by a periodic amount; otherwise nothing.
static std::string linear_code(const Series &pop, int span) {
    const auto gain_repeats = [&](int over, int lag) {
        int t = 0;
        while (t < span && pop[t + over] - pop[t] == pop[t + lag + over] - pop[t + lag]) t++;
        return t == span;
    };
    const int period = least_lag(span, [&](int lag) { return gain_repeats(lag, lag); });
    if (!period) return "";
    const int debris = least_lag(span, [&](int lag) { return gain_repeats(period, lag); });
    uint32_t sums[3] = {};  // These wrap, and are printed as signed.
    for (int t = 0; t < period; t++) {
        const uint32_t gain = pop[t + debris] - pop[t];
        sums[0] += gain, sums[1] += gain * gain, sums[2] += gain * gain * gain;
    }
    const auto text = [](int32_t number) { return std::to_string(number); };
    if (!sums[0]) return "";
    return "yl" + text(period) + "_" + text(debris) + "_" + text(sums[0]) + "_" + short_md5(text(sums[1]) + "#" + text(sums[2]));
}

// A least-squares line.
struct Fit {
    double n = 0, x = 0, y = 0, xx = 0, xy = 0;
    void add(double u, double v) { n += 1, x += u, y += v, xx += u * u, xy += u * v; }
    double slope() const { return (n * xy - x * y) / (n * xx - x * x); }
};

// Names a cluster that does not return to its own shape.
template <class Tiles> static std::string name_growth(apg::pattern cluster) {
    constexpr int SPAN = 4800, SAMPLES = 8000, STRIDE = 128;
    const std::string linear = linear_code(populations<Tiles>(cluster, 3 * SPAN), SPAN);
    if (!linear.empty()) return linear;
    Fit by_sample, by_age;
    double total = 1;
    for (int sample = 0; sample < SAMPLES; sample++) {
        cluster = cluster[STRIDE];
        total += cluster.popcount((1 << 30) + 3);
        by_sample.add(std::log(sample + 1), std::log(total));
        by_age.add(std::log(SPAN + sample * STRIDE), std::log(total));
    }
    if (by_sample.slope() < 1.15) return "PATHOLOGICAL";
    const double slope = by_age.slope();
    return slope >= 2.9 ? "zz_QUADRATIC" : slope >= 2.1 ? "zz_EXPLOSIVE" : slope >= 1.65 ? "zz_LINEAR" : "zz_REPLICATOR";
}

// Waits for the population to hold still. Returns how long the ash should then be watched, or 0 if it never did.
template <class Tiles> static int wait_for_population(Tiles &tiles, bool patient) {
    int gap = 12, streak = 0, last = 0;
    for (int sample = 0; sample < (patient ? 4000 : 1000); sample++) {
        if (sample == 400 || sample == 500 || sample == 600) gap = 6 * (sample / 100 - 1);
        tiles.advance(0, 0, gap);
        if (tiles.modified.empty()) return 2;
        const int wanted = patient ? 600 : sample < 40 ? 15 : std::min(30, 10 + sample / 20 * 5);
        const int before = std::exchange(last, tiles.totalPopulation());
        if (before != last) streak = 0, gap ^= 4;
        else if (++streak == wanted) return gap;
    }
    return 0;
}

// Waits for the middle of the plane to repeat, by Nivasch's stack of ever larger hashes. Returns the same.
template <class Tiles> static int wait_for_repeat(Tiles &tiles) {
    constexpr int GAP = 30, LONG_WATCH = 1280;
    std::vector<std::pair<uint64_t, int>> stack;
    for (int time = GAP; time <= 120000; time += GAP) {
        tiles.advance(0, 0, GAP);
        const uint64_t hash = tiles.totalHash(120);
        while (!stack.empty() && stack.back().first > hash) stack.pop_back();
        if (stack.empty() || stack.back().first != hash) {
            stack.emplace_back(hash, time);
            continue;
        }
        const int cycle = time - stack.back().second, population = tiles.totalPopulation();
        for (int lap = 0; lap < 20; lap++) {
            tiles.advance(0, 0, cycle);
            if (tiles.totalPopulation() != population) return std::max(cycle, LONG_WATCH);
        }
        return cycle;
    }
    tiles.advance(0, 0, LONG_WATCH);
    return LONG_WATCH;
}

template <class Tiles> class Search {
    apg::lifetree<uint32_t, LAYERS> tree{100};
    const bool patient;

    // As in apgsearch, this way leaves out the gliders that were removed earlier.
    void count_slowly(Tiles &tiles, Counts &found) {
        Planes planes(LAYERS + 1);
        tiles.extractPattern(planes);
        classifier.census(found, planes, name_growth<Tiles>, true);
    }

    void count_quickly(AnyRuleTiles &tiles, Counts &found) { count_slowly(tiles, found); }

    template <int H> void count_quickly(apg::upattern<apg::VTile<H>, 28, H> &tiles, Counts &found) {
        apg::incubator<56, 2 * H> ash;
        apg::copycells(&tiles, &ash);
        // deeppurge could take out these three itself, but in 2.5.6 it would then also call some boats gliders.
        uint64_t by_population[8] = {};
        if (IS_LIFE) ash.purge(by_population);
        for (const auto &common : {std::make_pair(3, "xp2_7"), std::make_pair(4, "xs4_33"), std::make_pair(6, "xs6_696")})
            if (by_population[common.first]) found[common.second] += by_population[common.first];
        classifier.deeppurge(found, ash, name_growth<Tiles>, false, HAS_GLIDER);
        int cells_left = 0;  // Only lone gliders are left behind.
        for (const auto &square : ash.tiles)
            for (uint64_t row : square.second.d) cells_left += __builtin_popcountll(row);
        if (const int gliders = cells_left / 5 + tiles.glider_count) found["xq4_153"] += gliders;
    }

    // Life's entries for whole soups: large, long-lived, or slow to vanish.
    void add_records(Tiles &tiles, Planes &soup, Counts &found) {
        constexpr int TAIL = 8000;
        const int population = tiles.totalPopulation(), age = tiles.gensElapsed;
        if (population >= 3000) found["megasized_" + std::to_string(population / 100) + "h"]++;
        if (age < (population ? 24000 : 500)) return;
        const Series pop = populations<Tiles>(apg::pattern(&tree, soup, RULE), age + TAIL);
        const int period = least_lag(std::min(4000, age), [&](int lag) { return std::equal(&pop[age], &pop[age] + TAIL, &pop[age - lag]); });
        int lifespan = period ? age : 0;
        while (lifespan > 0 && pop[lifespan - 1] == pop[lifespan - 1 + period]) lifespan--;
        if (!population && lifespan >= 500) found["messless_" + std::to_string(lifespan / 100) + "h"]++;
        if (lifespan >= 25000) found["methuselah_" + std::to_string(lifespan / 1000) + "k"]++;
    }

  public:
    apg::base_classifier<LAYERS> classifier{&tree, RULE};

    explicit Search(bool patient) : patient(patient) {}

    Counts census(Planes soup) {
        Tiles tiles;
        tiles.insertPattern(soup);
        tiles.extremal_mask = HAS_GLIDER && !patient ? 15 : 0;  // Removes a glider once its tile leads on its diagonal.
        int watch = wait_for_population(tiles, patient);
        if (!watch) watch = wait_for_repeat(tiles);

        for (int retry = 0;; retry++) {
            Counts found;
            if (tiles.nonempty()) {
                tiles.decache();
                tiles.advance(0, 1, watch);
                classifier.gmax = 1024 << 2 * retry;
                retry < 3 ? count_quickly(tiles, found) : count_slowly(tiles, found);
            }
            const auto has = [&](const char *start) {
                const auto next = found.lower_bound(start);
                return next != found.end() && next->first.compare(0, std::strlen(start), start) == 0;
            };
            if (retry == 5 || !(has("PATH") || (IS_LIFE && retry < 3 && has("zz_")))) {
                if (has("yl")) found.erase("PATHOLOGICAL");
                else if (IS_LIFE && (retry == 0 || !tiles.nonempty())) add_records(tiles, soup, found);
                found.erase("xs0_0");
                return found;
            }
            const int pause = 120 << 2 * retry;
            tiles.clearHistory();
            tiles.decache();
            tiles.advance(0, 0, pause);
            watch = std::min(8 * pause, 7680);
        }
    }
};

static void print_census(const Counts &totals) {
    std::vector<std::pair<std::string, int64_t>> rows(totals.begin(), totals.end());
    std::stable_sort(rows.begin(), rows.end(), [](const auto &a, const auto &b) { return a.second > b.second; });
    for (const auto &row : rows) std::cout << row.first << ' ' << row.second << '\n';
}

struct Options {
    std::string prefix, symmetry = "C1";
    uint64_t first = 0, count = 0;
    bool each = false, patient = false, cells = false;
};

template <class Tiles> static void run(const Options &options) {
    Search<Tiles> search(options.patient);
    Counts totals;
    const auto start = std::chrono::steady_clock::now();
    for (uint64_t number = options.first; number - options.first < options.count; number++) {
        Planes soup = apg::hashsoup(options.prefix + std::to_string(number), options.symmetry);
        if (options.cells) {
            std::cout << number;
            for (const auto &cell : soup[0].getcells()) std::cout << ' ' << cell.first << ',' << cell.second;
            std::cout << '\n';
        } else if (options.each) {
            std::cout << number;
            for (const auto &entry : search.census(std::move(soup))) std::cout << ' ' << entry.first << ':' << entry.second;
            std::cout << '\n';
        } else {
            for (const auto &entry : search.census(std::move(soup))) totals[entry.first] += entry.second;
        }
    }
    const std::chrono::duration<double> seconds = std::chrono::steady_clock::now() - start;
    print_census(totals);
    std::cout << "seconds " << seconds.count() << '\n';
}

static bool parse(int argc, char **argv, Options &options) {
    const auto number = [&](int index, uint64_t &value) {
        return index < argc && std::regex_match(argv[index], std::regex("[0-9]{1,18}")) && (value = std::stoull(argv[index]), true);
    };
    // lifelib would take an unknown symmetry for C1 without a word.
    const std::regex symmetries("i*(C1|C2_[124]|C4_[14]|D2_(\\+[12]|x)|D4_(\\+[124]|x[14])|D8_[14]|8x32|4x64|2x128|1x256)");
    if (!number(2, options.count)) return false;
    options.prefix = argv[1];
    for (int index = 3; index < argc; index++) {
        const std::string word = argv[index];
        if (word == "--each") options.each = true;
        else if (word == "--patient") options.patient = true;
        else if (word == "--cells") options.cells = true;
        else if (std::regex_match(word, symmetries)) options.symmetry = word;
        else if (word != "--first" || !number(++index, options.first)) return false;
    }
    return true;
}

int main(int argc, char **argv) {
    Options options;
    if (!parse(argc, argv, options)) {
        std::cerr << "usage: lifelib-search PREFIX COUNT [SYMMETRY] [--first N] [--each] [--patient] [--cells]\n";
        return 2;
    }
    if (!std::regex_match(RULE, std::regex("(g[0-9]+)?b([1-8][-a-z1-8]*)?s[-a-z0-8]*"))) {
        std::cerr << RULE << " is not a B/S, Hensel or Generations rule without B0\n";
        return 2;
    }
#if LAYERS == 1
    if (IS_LIFE) run<LifeTiles>(options);
    else if (std::regex_match(RULE, std::regex("b[1-8]*s[0-8]*"))) run<ShortTiles>(options);
    else
#endif
        run<AnyRuleTiles>(options);
    return 0;
}
