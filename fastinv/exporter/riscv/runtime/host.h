// What simulated firmware can ask of the program that runs it.

#ifndef FASTINV_HOST_H
#define FASTINV_HOST_H

#include <stdint.h>

#define HOST_BASE 0x80000000u
enum { HOST_DATA, HOST_BEGIN, HOST_END, HOST_EXIT, HOST_TRAP }; // words from HOST_BASE

#ifdef __riscv
#define HOST ((volatile uint32_t *)HOST_BASE)

static inline uint32_t host_read(void) { return HOST[HOST_DATA]; }
static inline void host_write(uint32_t word) { HOST[HOST_DATA] = word; }

// The compiler moves no access to memory across a mark.
static inline void host_mark(int which) { __asm__ __volatile__("sw zero, %0" : "=m"(HOST[which]) : : "memory"); }
static inline void host_begin(void) { host_mark(HOST_BEGIN); }
static inline void host_end(void) { host_mark(HOST_END); }

static inline void host_read_words(uint32_t *words, uint32_t count) {
    while (count--) *words++ = host_read();
}

static inline void host_write_words(const uint32_t *words, uint32_t count) {
    while (count--) host_write(*words++);
}
#endif

#endif
