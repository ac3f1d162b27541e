// Runs operations one after another, with no stalls, and sums the toggles of the probes in each cycle.
// It reads script.bin and writes sums.bin; see ../toggles.py for both.
// design.cc ends with the lists PROBES, REGISTERS and MEMORIES, and with HAS_COUNT.
#include <cstdio>

#include "clock.h"

// The probes as one row of words, in this cycle and in the one before.
#define CHUNKS(name) top.name.chunks,
static constexpr size_t probe_chunks[] = {PROBES(CHUNKS)};
static constexpr size_t PROBE_COUNT = sizeof probe_chunks / sizeof *probe_chunks;
#define PLUS_CHUNKS(name) +top.name.chunks
static constexpr size_t ROW = (1 PROBES(PLUS_CHUNKS)) / 2;
static union { uint64_t pairs[ROW]; uint32_t chunks[2 * ROW]; } rows[2], *row = rows, *last_row = rows + 1;

static struct { bool i_ready, o_valid, o_error; cxxrtl::value<top.p_o__data.bits> o_data; } outputs;

static void read_outputs_and_probes() {
    outputs = {bool(now(top.p_i__ready)), bool(now(top.p_o__valid)), bool(now(top.p_o__error)),
               now(top.p_o__data)};
    std::swap(row, last_row);
    uint32_t *place = row->chunks;
#define SAMPLE(name) __builtin_memcpy(place, now(top.name).data, 4 * top.name.chunks), place += top.name.chunks;
    PROBES(SAMPLE)
}

// CXXRTL's own commit branches on whether each register changes, which a processor cannot predict.
static void commit() {
    cxxrtl::observer none;
#define COMMIT_REGISTER(name) top.name.curr = top.name.next;
#define COMMIT_MEMORY(name) top.name.commit(none);
    REGISTERS(COMMIT_REGISTER) MEMORIES(COMMIT_MEMORY)
}

static void cycle() { clock_once(read_outputs_and_probes, [] { top.step(); }, commit); }

struct Sums {
    uint64_t toggles[2], squares[2];  // for each of the two groups
    void add(size_t group, uint64_t count) { toggles[group] += count, squares[group] += count * count; }
};

static uint64_t all_toggles() {
    uint64_t count = 0;
    for (size_t at = 0; at < ROW; at++) count += __builtin_popcountll(row->pairs[at] ^ last_row->pairs[at]);
    return count;
}

static void add_each_probe(Sums *sums, size_t group) {
    for (size_t probe = 0, at = 0; probe < PROBE_COUNT; probe++) {
        uint64_t count = 0;
        for (size_t end = at + probe_chunks[probe]; at < end; at++)
            count += __builtin_popcount(row->chunks[at] ^ last_row->chunks[at]);
        sums[probe].add(group, count);
    }
}

static FILE *in = fopen("script.bin", "rb"), *out = fopen("sums.bin", "wb");

template <class Item> static std::vector<Item> take(size_t count) {
    std::vector<Item> items(count);
    if (fread(items.data(), sizeof(Item), count, in) != count) perror("script.bin"), exit(1);
    return items;
}

template <class Item> static void give(const std::vector<Item> &items) {
    fwrite(items.data(), sizeof(Item), items.size(), out);
}

int main() {
    if (!in || !out) return perror("script.bin"), 1;
    using Word = decltype(outputs.o_data);
    struct Script { uint64_t operations, operand_words, result_words, count, limit, idle, watched; };
    const Script script = take<Script>(1)[0];
    const auto watched = take<uint64_t>(script.watched);  // in rising order
    std::vector<Sums> by_cycle, by_probe(watched.size() * PROBE_COUNT);
#if HAS_COUNT
    top.p_i__count.data[0] = script.count;
#endif
    top.p_o__ready.data[0] = top.p_rst.data[0] = 1;
    cycle();
    top.p_rst.data[0] = 0;

    for (size_t number = 0; number < script.operations; number++) {
        const uint64_t group = take<uint64_t>(1)[0];  // above 1, the operation is not counted
        const auto operands = take<Word>(script.operand_words);
        std::vector<Word> results;
        uint64_t waited = 0, error = 0, idled = 0;
        for (size_t age = 0, sent = 0, watching = 0; idled < script.idle; age++) {
            if (age > script.limit + script.idle) return fputs("error: no complete result came within the cycle limit\n", stderr), 1;
            const bool offers = sent < operands.size(), ended = !offers && results.size() == script.result_words;
            top.p_i__valid.data[0] = offers;
            top.p_i__data = offers ? operands[sent] : Word();
            cycle();
            sent += offers && outputs.i_ready, waited += !sent, idled += ended;
            if (outputs.o_valid && results.size() < script.result_words)
                results.push_back(outputs.o_data), error = outputs.o_error;
            if (group > 1) continue;
            if (age == by_cycle.size()) by_cycle.emplace_back();
            by_cycle[age].add(group, all_toggles());
            if (watching < watched.size() && watched[watching] == age)
                add_each_probe(&by_probe[watching++ * PROBE_COUNT], group);
        }
        give<uint64_t>({waited, error});
        give(results);
    }
    give(by_probe), give(by_cycle);
    if (ferror(out) || fclose(out)) return perror("sums.bin"), 1;
}
