// The machine of ../driver.py. It reads script.bin and writes traces.bin; see __init__.py for both.
#include <algorithm>
#include <cstdio>
#include <vector>

#include "ports.h"

using Chunks = std::vector<uint32_t>;
enum Fault : uint64_t { NONE, HUNG, EARLY, UNSTABLE, LAST, UNDEFINED, EXPOSED };
enum Noise : uint64_t { ONES = 1, ZEROS, RANDOM };

struct Operation {
    struct {
        uint64_t words, count, limit, eager, stall_in, stall_out, waits, pause_in, pause_out, pause_word;
        uint64_t reset_at, power_up, probe, traced, inspect;
    } is;
    struct { uint64_t first_in, last_in, first_out, last_out, end, error, fault, words; } trace;
    Chunks operands, results;
};

static uint32_t random_chunk() {
    static uint64_t state = 0x9E3779B97F4A7C15;
    state ^= state << 13, state ^= state >> 7, state ^= state << 17;
    return state >> 32;
}

static size_t chunks_of(size_t bits) { return (bits + 31) / 32; }

static void fill(uint32_t *word, size_t bits, uint64_t noise) {
    const size_t chunks = chunks_of(bits);
    for (size_t chunk = 0; chunk < chunks; chunk++)
        word[chunk] = noise == RANDOM ? random_chunk() : noise == ONES ? UINT32_MAX : 0;
    word[chunks - 1] &= UINT32_MAX >> (32 * chunks - bits);
}

// The first cycle of reset. With `noise`, the state is filled first, by the rule of ../state.py.
static void start(Ports &ports, uint64_t noise, bool traced) {
    static std::vector<Chunks> initial;
    struct Constant { uint32_t *word; Chunks value; };
    std::vector<Constant> constants;
    size_t index = 0;
    for (const Storage *each = state(); each->chunks; each++, index++) {
        const size_t chunks = chunks_of(each->bits);
        if (index == initial.size()) initial.emplace_back(each->chunks, each->chunks + chunks * each->words);
        const Chunks &first = initial[index];
        const bool preloaded = !each->next && first != Chunks(first.size());
        for (size_t at = 0; noise && at < first.size(); at += chunks) {
            uint32_t *word = each->chunks + at;
            if (preloaded && std::equal(word, word + chunks, &first[at])) constants.push_back({word, {word, word + chunks}});
            else fill(word, each->bits, noise);
        }
        if (each->next) std::copy_n(each->chunks, chunks, each->next);
    }
    ports.rst = true, ports.i_valid = false;
    cycle(ports, traced);
    for (const Constant &each : constants) std::copy(each.value.begin(), each.value.end(), each.word);
}

// A line for each register and memory, and an empty one.
static void record_state() {
    static FILE *file = fopen("states.txt", "w");
    for (const Storage *each = state(); each->chunks; each++) {
        const size_t chunks = chunks_of(each->bits);
        fputs(each->name, file);
        for (size_t at = 0; at < chunks * each->words; at++) fprintf(file, at % chunks ? ",%x" : " %x", each->chunks[at]);
        fputc('\n', file);
    }
    fputc('\n', file);
}

// Returns how many operations have a trace.
static size_t simulate(std::vector<Operation> &operations, size_t word_bits, size_t result_words) {
    const size_t chunks = chunks_of(word_bits);
    Chunks i_data(chunks), o_data(chunks), held(chunks), zeros(chunks);
    Ports ports{};
    ports.i_data = i_data.data(), ports.o_data = o_data.data();
    size_t oldest = 0, sending = 0, sent = 0;
    uint64_t age = 0, paused_in = 0, paused_out = 0, dice = 1;
    bool powered = false, holding = false, held_last = false, held_error = false;
    const bool inspects = std::any_of(operations.begin(), operations.end(), [](auto &each) { return each.is.inspect; });

    const auto retire = [&] { oldest++, age = paused_out = powered = 0; };
    const auto begins_to_offer = [&] {
        if (sending == operations.size()) return false;
        const auto &upcoming = operations[sending].is;
        if (sending > oldest && !upcoming.eager) return false;
        if (sent == upcoming.pause_word && paused_in < upcoming.pause_in) return paused_in++, false;
        return (dice >> 48 & 255) >= upcoming.stall_in;
    };

    for (uint64_t now = 1; oldest < operations.size(); now++) {
        dice = dice * 6364136223846793005 + 1;
        Operation &due = operations[oldest];
        auto &trace = due.trace;
        const uint64_t noise = powered ? 0 : due.is.power_up;
        powered = true;
        if (now == 1 || noise) {
            start(ports, noise, due.is.traced);
            continue;
        }
        if ((ports.i_valid = ports.i_valid || begins_to_offer())) {
            std::copy_n(&operations[sending].operands[sent * chunks], chunks, ports.i_data);
            ports.i_count = operations[sending].is.count;
        } else if (!inspects) {
            fill(ports.i_data, word_bits, RANDOM);
            ports.i_count = random_chunk();
        }
        const bool pausing = trace.words == due.is.pause_word && paused_out < due.is.pause_out;
        paused_out += pausing && holding;
        ports.o_ready = dice >> 56 >= due.is.stall_out && !pausing && (holding || !due.is.waits);
        ports.rst = due.is.reset_at == age + 1;

        cycle(ports, due.is.traced);

        trace.end = now;
        if (inspects && !ports.rst && !ports.o_valid && (ports.o_last || ports.o_error || o_data != zeros))
            return trace.fault = EXPOSED, oldest + 1;
        const bool inspected = due.is.inspect && ((ports.i_valid && ports.i_ready) || age + 1 == due.is.limit);
        if (inspected) record_state();
        if (ports.rst || inspected) {
            retire();
            for (size_t later = oldest; later <= sending && later < operations.size(); later++)
                operations[later].trace = {};
            sending = oldest, sent = paused_in = holding = ports.i_valid = 0;
            continue;
        }
        if (ports.i_valid && ports.i_ready) {
            Operation &operation = operations[sending];
            if (!sent) operation.trace.first_in = now;
            operation.trace.last_in = now;
            ports.i_valid = false;
            if (++sent == operation.is.words) sending++, sent = paused_in = 0;
        }

        const bool error = ports.o_error && ports.o_last;
        if (due.is.probe && trace.first_in) retire();
        else if (++age > due.is.limit) trace.fault = HUNG;
        else if (holding && (!ports.o_valid || o_data != held || ports.o_last != held_last || error != held_error))
            trace.fault = UNSTABLE;
        else if (ports.o_valid && !trace.first_in) trace.fault = EARLY;
        else if ((holding = ports.o_valid && !ports.o_ready))
            held = o_data, held_last = ports.o_last, held_error = error;
        else if (ports.o_valid) {
            if (!trace.words++) trace.first_out = now;
            trace.last_out = now, trace.error = error;
            due.results.insert(due.results.end(), o_data.begin(), o_data.end());
            if (ports.o_last != (trace.words == result_words)) trace.fault = LAST;
            else if (ports.o_last) retire();
        }
        if (trace.fault) return oldest + 1;
    }
    return oldest;
}

int main() {
    struct { uint64_t word_bits, result_words, operations; } script;
    FILE *in = fopen("script.bin", "rb"), *out = fopen("traces.bin", "wb");
    if (!in || !out || !fread(&script, sizeof script, 1, in)) return perror("script.bin"), 1;
    std::vector<Operation> operations(script.operations);
    for (Operation &operation : operations) {
        if (!fread(&operation.is, sizeof operation.is, 1, in)) return perror("script.bin"), 1;
        operation.operands.resize(operation.is.words * chunks_of(script.word_bits));
        if (!fread(operation.operands.data(), 4 * operation.operands.size(), 1, in)) return perror("script.bin"), 1;
    }
    operations.resize(simulate(operations, script.word_bits, script.result_words));
    for (const Operation &operation : operations) {
        fwrite(&operation.trace, sizeof operation.trace, 1, out);
        fwrite(operation.results.data(), 4, operation.results.size(), out);
    }
    if (ferror(out) || fclose(out)) return perror("traces.bin"), 1;
}
