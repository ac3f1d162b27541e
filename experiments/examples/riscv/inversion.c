// Inverts each x that the host sends modulo its m: once on the core, and once in C.

#include "host.h"
#include "inverter.h"
#include "safegcd.h"

int main(void) {
    static const number one = {1};
    const inverter_bus bus = {0};
    if (inverter_init(&bus) != INVERTER_OK) return 1;

    for (uint32_t cases = host_read(); cases; cases--) {
        number m, x, inverse;
        host_read_words(m, LIMBS), host_read_words(x, LIMBS);

        host_begin();
        inverter_status status = inverter_run(&bus, m, x, inverse);
        host_end();
        host_write(status == INVERTER_OK), host_write_words(inverse, LIMBS);

        host_begin();
        uint32_t exists = safegcd_divide(inverse, one, x, m);
        host_end();
        host_write(exists), host_write_words(inverse, LIMBS);
    }
    return 0;
}
