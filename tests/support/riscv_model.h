// RV32I one instruction at a time, with the memory map of hw/examples/riscv/soc.bn.
#pragma once

#include <stdbool.h>
#include <stdint.h>

enum {
    RISCV_REGISTERS = 32,
    RISCV_RAM_BYTES = 8192,
    RISCV_EXIT_ADDRESS = 0x10000004
};

typedef enum {
    OPCODE_LOAD = 0x03,
    OPCODE_FENCE = 0x0F,
    OPCODE_IMMEDIATE = 0x13,
    OPCODE_AUIPC = 0x17,
    OPCODE_STORE = 0x23,
    OPCODE_REGISTER = 0x33,
    OPCODE_LUI = 0x37,
    OPCODE_BRANCH = 0x63,
    OPCODE_JALR = 0x67,
    OPCODE_JAL = 0x6F,
    OPCODE_SYSTEM = 0x73,
} RiscvOpcode;

// The serial port is never busy here.
typedef struct {
    uint32_t ram[RISCV_RAM_BYTES / 4];
    uint32_t registers[RISCV_REGISTERS];
    uint32_t pc;
    uint32_t exit_code;
    uint64_t retired;
    bool has_exited;
    bool has_trapped;
} RiscvModel;

// Runs until it exits or traps, or has retired this many instructions.
void riscv_model_run(RiscvModel *model, uint64_t most_instructions);
