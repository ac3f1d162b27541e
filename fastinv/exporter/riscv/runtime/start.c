// From the reset to `main`, and the two functions that a compiler calls on its own.

#include <stddef.h>

#include "host.h"

int main(void);

#ifdef HOST_VEXRISCV
__attribute__((aligned(4))) static void trap(void) {
    for (;;) HOST[HOST_TRAP] = 0;
}
#endif

void start(void) {
#ifdef HOST_VEXRISCV
    __asm__ __volatile__("csrw mtvec, %0" : : "r"(trap));
    __asm__ __volatile__("csrs 0xBC0, %0" : : "r"(1u << 31)); // turns the CFU on
#endif
    HOST[HOST_EXIT] = (uint32_t)main();
    for (;;) {}
}

__asm__(".pushsection .reset, \"ax\"\n.globl _start\n_start: la sp, stack_top\nj start\n.popsection");

void *memcpy(void *to, const void *from, size_t bytes) {
    for (size_t at = 0; at < bytes; at++) ((char *)to)[at] = ((const char *)from)[at];
    return to;
}

void *memset(void *to, int value, size_t bytes) {
    for (size_t at = 0; at < bytes; at++) ((char *)to)[at] = (char)value;
    return to;
}
