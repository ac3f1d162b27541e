// The machine of ../driver.py. It reads script.bin and writes traces.bin; see __init__.py for both.
#include <cstdio>
#include <vector>

#include "ports.h"

using Chunks = std::vector<uint32_t>;
enum Fault : uint64_t { NONE, HUNG, EARLY, UNSTABLE, LAST };

struct Operation {
    struct { uint64_t words, count, limit, stall_in, stall_out, eager, reset_after, traced; } is;
    struct { uint64_t first_in, last_in, first_out, last_out, error, fault, words; } trace;
    Chunks operands, results;
};

static uint32_t noise() {
    static uint64_t state = 0x9E3779B97F4A7C15;
    state ^= state << 13, state ^= state >> 7, state ^= state << 17;
    return state >> 32;
}

// Returns how many operations have a trace.
static size_t simulate(std::vector<Operation> &operations, size_t word_bits, size_t result_words) {
    const size_t chunks = (word_bits + 31) / 32;
    Chunks i_data(chunks), o_data(chunks), held(chunks);
    Ports ports{};
    ports.i_data = i_data.data(), ports.o_data = o_data.data();
    size_t oldest = 0, sending = 0, sent = 0;
    uint64_t age = 0;
    bool holding = false, held_last = false, held_error = false;

    ports.rst = true;
    cycle(ports, operations[0].is.traced);
    for (uint64_t now = 2; oldest < operations.size(); now++) {
        Operation &due = operations[oldest];
        ports.rst = due.is.reset_after && due.is.reset_after == age;
        if (sending < operations.size() && !ports.i_valid) {
            const auto &upcoming = operations[sending].is;
            ports.i_valid = sending <= oldest + upcoming.eager && noise() % 256 >= upcoming.stall_in;
        }
        ports.i_valid &= !ports.rst;
        for (size_t chunk = 0; chunk < chunks; chunk++)
            i_data[chunk] = ports.i_valid ? operations[sending].operands[sent * chunks + chunk] : noise();
        i_data.back() &= UINT32_MAX >> (32 * chunks - word_bits);
        ports.i_count = ports.i_valid ? operations[sending].is.count : noise();
        ports.o_ready = !due.is.stall_out || noise() % 256 >= due.is.stall_out;

        cycle(ports, due.is.traced);

        if (ports.rst) {
            sending = ++oldest, sent = age = holding = 0;
            continue;
        }
        if (ports.i_valid && ports.i_ready) {
            Operation &operation = operations[sending];
            if (!sent) operation.trace.first_in = now;
            operation.trace.last_in = now;
            ports.i_valid = false;
            if (++sent == operation.is.words) sending++, sent = 0;
        }

        auto &trace = due.trace;
        const bool error = ports.o_error && ports.o_last;
        if (++age > due.is.limit) trace.fault = HUNG;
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
            else if (ports.o_last) oldest++, age = 0;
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
        operation.operands.resize(operation.is.words * ((script.word_bits + 31) / 32));
        if (!fread(operation.operands.data(), 4 * operation.operands.size(), 1, in)) return perror("script.bin"), 1;
    }
    operations.resize(simulate(operations, script.word_bits, script.result_words));
    for (const Operation &operation : operations) {
        fwrite(&operation.trace, sizeof operation.trace, 1, out);
        fwrite(operation.results.data(), 4, operation.results.size(), out);
    }
    if (ferror(out) || fclose(out)) return perror("traces.bin"), 1;
}
