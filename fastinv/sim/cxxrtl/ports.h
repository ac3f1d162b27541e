// What joins the driver, which is compiled once, to a design.
#pragma once
#include <cstddef>
#include <cstdint>

struct Ports {
    bool rst, i_valid, o_ready, i_ready, o_valid, o_last, o_error;
    uint32_t i_count;
    uint32_t *i_data, *o_data;  // least significant chunk first
};

// Apply the inputs, read the outputs as they are before the edge, and clock the design.
void cycle(Ports &ports, bool traced);

// A register, which has its `next` value beside it, or a memory that the design writes, which has none.
struct Storage {
    uint32_t *chunks, *next;
    size_t bits, words;
    const char *name;
};

// All of the design's state, up to an entry without chunks.
const Storage *state();
