// An AXI4-Lite master for the Verilator model of `chip`, as a shared library. The context selects a core.
#include <cstdint>

#include "Vchip.h"

static Vchip &chip() {
    static Vchip *model = new Vchip;
    return *model;
}

static void tick() {
    chip().aclk = 0;
    chip().eval();
    chip().aclk = 1;
    chip().eval();
}

static void until(const CData &signal) {
    for (chip().eval(); !signal;) tick();
}

extern "C" {
uint32_t refusals;

void reset() {
    chip().aresetn = 0;
    tick();
    chip().aresetn = 1;
}

uint32_t bus_read(void *core, uint32_t offset) {
    chip().which = (uintptr_t)core;
    chip().address = offset;
    chip().arvalid = 1;
    until(chip().arready);
    tick();
    chip().arvalid = 0;
    until(chip().rvalid);
    uint32_t value = chip().rdata;
    refusals += chip().rresp != 0;
    tick();
    return value;
}

void bus_write(void *core, uint32_t offset, uint32_t value) {
    chip().which = (uintptr_t)core;
    chip().address = offset;
    chip().wdata = value;
    chip().wvalid = 1;
    until(chip().wready);
    tick();
    chip().wvalid = 0;
    until(chip().bvalid);
    refusals += chip().bresp != 0;
    tick();
}
}
