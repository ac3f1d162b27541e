// Compiled with each design. HAS_COUNT and WAVEFORM are set by the build.
#include "clock.h"
#include "ports.h"

#define REGISTER(name) {top.name.curr.data, top.name.next.data, top.name.bits, 1, #name},
#define MEMORY(name) {top.name.data[0].data, nullptr, top.name.data[0].bits, top.name.depth, #name},

const Storage *state() {
    static const Storage all[] = {
#include "state.inc"
        {}};
    return all;
}

#if WAVEFORM
#include <cxxrtl/cxxrtl_vcd.h>
#include <fstream>

static void record(bool traced) {
    static cxxrtl::debug_items items;
    static cxxrtl::vcd_writer vcd;
    static std::ofstream file("waveform.vcd");
    static uint64_t time = 0;
    if (time == 0) {
        top.debug_info(&items, nullptr, "top ");
        vcd.timescale(1, "ns");
        vcd.add_without_memories(items);
    }
    time += 5;
    if (!traced) return;
    vcd.sample(time);
    file << vcd.buffer;
    vcd.buffer.clear();
}
#else
static void record(bool) {}
#endif

// A step stops at the first delta that converges, which can leave outputs a register change behind.
static void settle(bool traced) {
    top.step();
    if (WAVEFORM) top.step();
    record(traced);
}

static void read_outputs(Ports &ports) {
    ports.i_ready = now(top.p_i__ready).data[0];
    ports.o_valid = now(top.p_o__valid).data[0];
    ports.o_last = now(top.p_o__last).data[0];
    ports.o_error = now(top.p_o__error).data[0];
    std::copy_n(now(top.p_o__data).data, top.p_i__data.chunks, ports.o_data);
}

void cycle(Ports &ports, bool traced) {
    top.p_rst.data[0] = ports.rst;
    top.p_i__valid.data[0] = ports.i_valid;
    top.p_o__ready.data[0] = ports.o_ready;
    std::copy_n(ports.i_data, top.p_i__data.chunks, top.p_i__data.data);
#if HAS_COUNT
    top.p_i__count.data[0] = ports.i_count;
#endif
    clock_once([&] { read_outputs(ports); }, [&] { settle(traced); }, [] { top.commit(); });
}
