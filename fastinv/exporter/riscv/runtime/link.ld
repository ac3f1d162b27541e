/* One RAM from address 0. It starts as zeros, so nothing has to clear .bss. */
SECTIONS {
    .text 0 : { *(.reset) *(.text*) }
    .data : { *(.rodata* .srodata* .data* .sdata*) }
    .bss : { *(.sbss* .bss*) }
    /DISCARD/ : { *(.eh_frame*) }
    ASSERT(. + 0x4000 <= stack_top, "the firmware leaves less than 16 KiB of memory for the stack")
}
