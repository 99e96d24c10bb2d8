# Tries every instruction of RV32I that does not trap, on values worked out from the specification.
# The exit code is 0, or the number of the first check that fails.
    .macro expect register, wanted
    addi a0, a0, 1
    li t6, \wanted
    beq \register, t6, 9f
    ret
9:
    .endm

    .macro registers operation, first, second, wanted
    li t0, \first
    li t1, \second
    \operation t2, t0, t1
    expect t2, \wanted
    .endm

    .macro immediate operation, first, second, wanted
    li t0, \first
    \operation t2, t0, \second
    expect t2, \wanted
    .endm

    .macro branch operation, first, second, taken
    li t2, 1
    li t0, \first
    li t1, \second
    \operation t0, t1, 8f
    li t2, 0
8:  expect t2, \taken
    .endm

    .macro load operation, offset, wanted
    \operation t2, \offset(a1)
    expect t2, \wanted
    .endm

    .macro store operation, offset, value, word_after
    li t0, \value
    \operation t0, \offset(a1)
    load lw, 0, \word_after
    .endm

    .data
    .balign 4
sample:
    .word 0x80F17F02

    .text
    .globl main
main:
    li a0, 0
    registers add, 0x7FFFFFFF, 1, 0x80000000
    registers add, -1, 2, 1
    registers sub, 3, 5, -2
    registers sll, 0x80000003, 33, 6
    registers slt, -1, 0, 1
    registers slt, 0x7FFFFFFF, 0x80000000, 0
    registers sltu, -1, 0, 0
    registers sltu, 0x7FFFFFFF, 0x80000000, 1
    registers xor, 0xFF00FF00, 0x0FF00FF0, 0xF0F0F0F0
    registers srl, 0x80000000, 31, 1
    registers sra, 0x80000000, 31, -1
    registers sra, 0x40000000, 62, 1
    registers or, 0xFF00FF00, 0x0FF00FF0, 0xFFF0FFF0
    registers and, 0xFF00FF00, 0x0FF00FF0, 0x0F000F00

    immediate addi, 5, -2048, -2043
    immediate addi, 5, 1024, 1029
    immediate slti, -5, -4, 1
    immediate sltiu, 5, -1, 1
    immediate sltiu, 0, 0, 0
    immediate xori, 0x12345678, -1, 0xEDCBA987
    immediate ori, 0x12345000, 0x678, 0x12345678
    immediate andi, 0x12345678, -16, 0x12345670
    immediate slli, 1, 31, 0x80000000
    immediate srli, -1, 28, 15
    immediate srai, -32, 3, -4

    branch beq, 7, 7, 1
    branch beq, 7, 0x80000007, 0
    branch bne, 7, 7, 0
    branch bne, 7, 8, 1
    branch blt, -1, 1, 1
    branch blt, 1, 1, 0
    branch bge, 1, 1, 1
    branch bge, -1, 1, 0
    branch bltu, 1, -1, 1
    branch bltu, -1, 1, 0
    branch bgeu, -1, 1, 1
    branch bgeu, 1, -1, 0

    la a1, sample
    load lw, 0, 0x80F17F02
    load lb, 1, 0x7F
    load lb, 2, -15
    load lbu, 0, 2
    load lbu, 3, 0x80
    load lh, 0, 0x7F02
    load lh, 2, 0xFFFF80F1
    load lhu, 2, 0x80F1
    store sw, 0, 0x11223344, 0x11223344
    store sb, 0, 0x1AA, 0x112233AA
    store sb, 1, 0xBB, 0x1122BBAA
    store sb, 2, 0xCC, 0x11CCBBAA
    store sb, 3, 0xDD, 0xDDCCBBAA
    store sh, 0, 0x15566, 0xDDCC5566
    store sh, 2, 0x7788, 0x77885566

    lui t2, 0xFEDCB
    srli t2, t2, 12
    addi t2, t2, -0x7FF
    expect t2, 0xFE5CC

    # jal and jalr skip an instruction and link; jalr drops the lowest bit of its target.
    auipc t0, 0
    jal t1, 1f
    li t1, 0
1:  sub t2, t1, t0
    expect t2, 8
    auipc t0, 1
    addi t0, t0, -2048
    jalr t1, -2031(t0)
    li t1, 0
    sub t2, t0, t1
    expect t2, 2036

    # x0 stays zero, even for the instruction just behind the write.
    addi zero, zero, 5
    add t2, zero, zero
    expect t2, 0
    fence

    li a0, 0
    ret
