# Calls main, lets the serial port finish, and makes main's result the exit code.
    .section .text.start
    .globl start
start:
    lui sp, %hi(ram_bytes)
    addi sp, sp, %lo(ram_bytes)
    call main
    li t0, 0x10000000
1:  lw t1, 8(t0)
    bnez t1, 1b
    sw a0, 4(t0)
2:  j 2b
