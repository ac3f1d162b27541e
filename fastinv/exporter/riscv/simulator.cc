// Runs the file `image` on the system, and serves host.h from the file `input`. Prints a line for each event.

#include <cstdio>
#include <cstdlib>
#include <memory>
#include <vector>

#include "design.cc"
#include "runtime/host.h"

static std::vector<uint32_t> read_words(const char *name) {
    std::vector<uint32_t> words;
    FILE *file = fopen(name, "rb");
    for (uint32_t word; fread(&word, sizeof word, 1, file);) words.push_back(word);
    fclose(file);
    return words;
}

int main(int, char **arguments) {
    const unsigned long long limit = strtoull(arguments[1], nullptr, 10), reset_cycles = 4;
    const auto image = read_words("image"), input = read_words("input");
    auto top = std::make_unique<cxxrtl_design::p_fastinv____system>();
    const size_t depth = top->memory_p_ram.depth;
    for (size_t at = 0; at < depth; at++) top->memory_p_ram[at].set<uint32_t>(at < image.size() ? image[at] : 0);

    size_t next = 0;
    unsigned long long began = 0, trace = 0;
    for (unsigned long long cycle = 0; cycle < limit; cycle++) {
        top->p_reset.set(cycle < reset_cycles);
        top->p_host__data.set<uint32_t>(next < input.size() ? input[next] : 0);
#if ONE_EVAL
        top->prev_p_clk.set(false);
        top->p_clk.set(true);
        top->eval();
#else
        top->p_clk.set(false);
        top->step();
#endif
        const bool reading = top->p_reading.get<bool>(), writing = top->p_writing.get<bool>();
        const bool trap = top->p_trap.get<bool>();
        const uint32_t fetched = top->p_fetching.get<bool>() ? top->p_fetch__address.get<uint32_t>() : ~0u;
        const uint32_t address = reading || writing ? top->p_address.get<uint32_t>() : ~0u;
        const uint32_t data = top->p_write__data.get<uint32_t>();
#if ONE_EVAL
        top->commit();
#else
        top->p_clk.set(true);
        top->step();
#endif
        if (cycle < reset_cycles) continue;
        for (uint32_t each : {fetched, address}) trace = (trace ^ each) * 0x100000001b3ull + (trace >> 32);

        const uint32_t port = (address - HOST_BASE) / 4;
        if (trap || (writing && port == HOST_TRAP)) return printf("the firmware trapped in cycle %llu\n", cycle), 1;
        if (!(reading || writing) || address < 4 * depth) continue;
        if (reading && port == HOST_DATA) {
            if (next++ == input.size()) return puts("the firmware read more words than it was given"), 1;
        } else if (writing && port == HOST_DATA) {
            printf("word %u\n", data);
        } else if (writing && port == HOST_BEGIN) {
            began = cycle, trace = 0;
        } else if (writing && port == HOST_END) {
            printf("lap %llu %llu\n", cycle - began, trace);
        } else if (writing && port == HOST_EXIT) {
            return data ? (printf("the firmware's main returned %d\n", int(data)), 1) : 0;
        } else {
            return printf("the firmware used the address %#x, where nothing is\n", address), 1;
        }
    }
    return printf("the firmware was stopped after %llu cycles\n", limit), 1;
}
