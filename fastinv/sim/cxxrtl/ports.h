// What joins the driver, which is compiled once, to a design.
#pragma once
#include <cstdint>

struct Ports {
    bool rst, i_valid, o_ready, i_ready, o_valid, o_last, o_error;
    uint32_t i_count;
    uint32_t *i_data, *o_data;  // least significant chunk first
};

// Apply the inputs, read the outputs as they are before the edge, and clock the design.
void cycle(Ports &ports, bool traced);
