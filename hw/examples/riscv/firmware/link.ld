/* Code and data from address 0, and the stack down from the top of the RAM, which starts zeroed. */
ENTRY(start)

SECTIONS
{
    . = 0;
    .text : { *(.text.start) *(.text*) }
    .data : { *(.rodata* .srodata*) *(.data* .sdata*) . = ALIGN(4); }
    .bss : { *(.sbss* .bss*) *(COMMON) }
    /DISCARD/ : { *(.eh_frame*) }
    ASSERT(. + 256 <= ram_bytes, "the program leaves no room for a stack")
}
