// The judge of mutants that pass `verify`. It is linked into their simulator, and runs when that is given arguments.
//
// It plays random episodes on the inputs in cases.bin: up to three operations in a stream, half of them under
// stalls, some cut short by a reset or begun from noise. What a user may rely on in an episode goes into a hash:
// results, `error`, `last`, the protocol, and the stated cycle counts. The first run writes the hashes to
// episodes.bin, and each later one prints the first episode that differs.
#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <vector>

#include "ports.h"

using Chunks = std::vector<uint32_t>;

static size_t word_bits, chunks, operand_words, result_words, timed, hung;
static uint64_t seed, cycles;
static Chunks cases;

static uint32_t draw() {
    uint64_t z = seed += 0x9E3779B97F4A7C15;
    z = (z ^ z >> 30) * 0xBF58476D1CE4E5B9;
    return (z ^ z >> 27) * 0x94D049BB133111EB >> 32;
}

static void mix(uint64_t &hash, uint64_t value) { hash = (hash ^ value) * 0x100000001B3 + 1; }

static void randomize(uint32_t *word, size_t bits) {
    for (; bits; bits -= std::min<size_t>(bits, 32)) *word++ = draw() >> (bits < 32 ? 32 - bits : 0);
}

static const uint32_t *the_case(size_t index) {
    const size_t size = 1 + operand_words * chunks;
    return &cases[index % (cases.size() / size) * size];
}

// Noise in every register; the memories keep what earlier operations left in them.
static void power_up(Ports &ports) {
    std::vector<Chunks> kept;
    for (const Storage *each = state(); each->chunks; each++) {
        kept.emplace_back(each->chunks, each->chunks + (each->bits + 31) / 32 * each->words);
        if (each->next) randomize(each->chunks, each->bits), std::copy_n(each->chunks, kept.back().size(), each->next);
    }
    ports.rst = true, ports.i_valid = false;
    cycle(ports, false);
    for (size_t index = 0; index < kept.size(); index++)
        if (!state()[index].next) std::copy(kept[index].begin(), kept[index].end(), state()[index].chunks);
}

// Gives 0 after a reset, 1 for a breach of the protocol, and else the hash. A reset falls within `reach` cycles.
static uint64_t episode(uint64_t number, size_t &next_case, uint64_t reach) {
    seed = number << 32;
    Chunks i_data(chunks), o_data(chunks), held;
    Ports ports{};
    ports.i_data = i_data.data(), ports.o_data = o_data.data();
    const size_t operations = 1 + draw() % 3, first_case = next_case;
    const bool stalls = draw() % 2, waits = stalls && draw() % 4 == 0;
    const uint32_t in_rate = stalls ? 1 + draw() % 8 : 8, out_rate = stalls ? 1 + draw() % 8 : 8;
    const uint64_t reset_at = draw() % 4 ? 0 : 1 + draw() % reach, idle = draw() % 4;
    if (!number || draw() % 32 == 0) power_up(ports);
    next_case += reset_at ? 0 : operations;

    size_t sent = 0, received = 0;
    uint64_t hash = 0xCBF29CE484222325, words = 0, start = 0, rested = 0;
    for (uint64_t now = 1; reset_at || received < operations * result_words || rested++ < idle; now++, cycles++) {
        ports.rst = now == reset_at;
        ports.i_valid = ports.i_valid || (sent < operations * operand_words && draw() % 8 < in_rate);
        const uint32_t *operation = the_case(first_case + sent / operand_words);
        if (ports.i_valid) std::copy_n(operation + 1 + sent % operand_words * chunks, chunks, ports.i_data);
        else randomize(ports.i_data, word_bits);
        ports.i_count = ports.i_valid ? operation[0] : draw();
        ports.o_ready = draw() % 8 < out_rate && (!waits || !held.empty());
        cycle(ports, false);
        if (ports.rst) return 0;
        if (ports.i_valid && ports.i_ready) start = sent++ ? start : now, ports.i_valid = false;

        static Chunks shown;
        shown.clear();
        if (ports.o_valid) shown = o_data, shown.push_back(ports.o_last + 2 * (ports.o_last && ports.o_error));
        const bool unasked = ports.o_valid && received / result_words * operand_words >= sent;
        if (now > hung || unasked || (!held.empty() && shown != held)) return 1;
        held.clear();
        if (!ports.o_ready) held = shown;
        if (!ports.o_ready || !ports.o_valid) continue;
        for (uint32_t chunk : o_data) mix(words, chunk);
        mix(hash, shown.back());
        if (!stalls && (timed == 2 || (timed && received < result_words))) mix(hash, now - start);
        if (++received % result_words == 0) mix(hash, ports.o_error ? 0 : words), words = 0;
    }
    return hash;
}

template <class T> static std::vector<T> read(const char *name) {
    std::vector<T> all;
    if (FILE *file = fopen(name, "rb"))
        for (T each; fread(&each, sizeof each, 1, file);) all.push_back(each);
    return all;
}

extern "C" int __real_main();
extern "C" int __wrap_main(int argc, char **argv) {
    if (argc == 1) return __real_main();
    word_bits = atoi(argv[1]), operand_words = atoi(argv[2]), result_words = atoi(argv[3]), timed = atoi(argv[4]);
    hung = atoi(argv[6]), chunks = (word_bits + 31) / 32, cases = read<uint32_t>("cases.bin");
    struct Record { uint64_t hash, reach; };
    std::vector<Record> known = read<Record>("episodes.bin");
    size_t next_case = 0;
    for (size_t number = 0; number < known.size(); number++) {
        const size_t first_case = next_case;
        const uint64_t hash = episode(number, next_case, known[number].reach);
        if (hash == known[number].hash) continue;
        printf("episode %zu %s; its first operation is", number, hash == 1 ? "breaks the protocol" : "differs");
        for (size_t chunk = 0; chunk <= operand_words * chunks; chunk++) printf(" %x", the_case(first_case)[chunk]);
        return 0;
    }
    if (!known.empty()) return 0;
    for (uint64_t reach = 8; cycles < strtoull(argv[5], nullptr, 10);) {
        const uint64_t before = cycles;
        known.push_back({episode(known.size(), next_case, reach), reach});
        if (known.back().hash == 1) return printf("episode %zu breaks the protocol", known.size() - 1), 0;
        if (known.back().hash) reach = cycles - before;
    }
    FILE *file = fopen("episodes.bin", "wb");
    return !file || fwrite(known.data(), sizeof(Record), known.size(), file) != known.size() || fclose(file);
}
