// The design, and how it is clocked. ONE_EVAL is set by the build.
#pragma once
#include "design.cc"

static cxxrtl_design::p_top top;

template <size_t Bits> static const cxxrtl::value<Bits> &now(const cxxrtl::value<Bits> &port) { return port; }
template <size_t Bits> static const cxxrtl::value<Bits> &now(const cxxrtl::wire<Bits> &port) { return port.curr; }

// One cycle. `read` sees the design as it is before the edge. `settle` propagates a change of the clock, and
// `commit` takes its place in a design without combinational feedback: it moves the registers to their next state.
template <class Read, class Settle, class Commit> static void clock_once(Read read, Settle settle, Commit commit) {
#if ONE_EVAL
    // One pass gives this cycle's outputs and the next state.
    top.prev_p_clk.data[0] = 0;
    top.p_clk.data[0] = 1;
    top.eval();
    read();
    commit();
#else
    top.p_clk.data[0] = 0;
    settle();
    read();
    top.p_clk.data[0] = 1;
    settle();
#endif
}
