#include "tests/support/riscv_model.h"

enum {
    ALTERNATE_FUNCT7 = 0x20
};

typedef struct {
    uint32_t word;
    uint32_t funct3;
    uint32_t first;
    uint32_t second;
    uint32_t result;
    uint32_t next_pc;
    bool has_result;
} Step;

static uint32_t field(uint32_t word, unsigned high, unsigned low)
{
    return word << (31 - high) >> (31 - high + low);
}

static uint32_t sign_extend(uint32_t value, unsigned width)
{
    return (uint32_t)((int32_t)(value << (32 - width)) >> (32 - width));
}

static uint32_t read_word(const RiscvModel *model, uint32_t address)
{
    return address < RISCV_RAM_BYTES ? model->ram[address / 4] : 0;
}

// Each kind of instruction gives false if it traps.

static bool compute(Step *step, bool has_immediate)
{
    uint32_t first = step->first;
    uint32_t second = has_immediate ? sign_extend(step->word >> 20, 12) : step->second;
    uint32_t funct7 = has_immediate && step->funct3 % 4 != 1 ? 0 : step->word >> 25;
    bool is_alternate = funct7 == ALTERNATE_FUNCT7 && (step->funct3 == 0 || step->funct3 == 5);
    uint32_t results[] = {
        is_alternate ? first - second : first + second,
        first << second % 32,
        (int32_t)first<(int32_t)second,
                       first<second, first ^ second,
                             is_alternate ? (uint32_t)((int32_t)first >> second % 32) : first>>
                second %
            32,
        first | second,
        first & second,
    };
    step->result = results[step->funct3];
    return funct7 == 0 || is_alternate;
}

static bool branch(Step *step, uint32_t pc)
{
    uint32_t word = step->word;
    uint32_t offset = field(word, 31, 31) << 12 | field(word, 7, 7) << 11 |
                      field(word, 30, 25) << 5 | field(word, 11, 8) << 1;
    bool tests[] = {step->first == step->second, false,
                    (int32_t)step->first < (int32_t)step->second, step->first < step->second};
    if (tests[step->funct3 / 2] != (step->funct3 % 2 == 1)) {
        step->next_pc = pc + sign_extend(offset, 13);
    }
    step->has_result = false;
    return step->funct3 / 2 != 1;
}

static bool load(const RiscvModel *model, Step *step)
{
    uint32_t address = step->first + sign_extend(step->word >> 20, 12);
    unsigned width = 8U << step->funct3 % 4;
    if (width > 32 || step->funct3 == 6 || address % (width / 8) != 0) {
        return false;
    }
    uint32_t value = field(read_word(model, address) >> address % 4 * 8, width - 1, 0);
    step->result = step->funct3 < 4 ? sign_extend(value, width) : value;
    return true;
}

static bool store(RiscvModel *model, Step *step)
{
    uint32_t offset = field(step->word, 31, 25) << 5 | field(step->word, 11, 7);
    uint32_t address = step->first + sign_extend(offset, 12);
    unsigned width = 8U << step->funct3;
    if (width > 32 || address % (width / 8) != 0) {
        return false;
    }
    unsigned shift = address % 4 * 8;
    uint32_t mask = field(UINT32_MAX, width - 1, 0) << shift;
    uint32_t word = (read_word(model, address) & ~mask) | (step->second << shift & mask);
    if (address < RISCV_RAM_BYTES) {
        model->ram[address / 4] = word;
    } else if (address / 4 == RISCV_EXIT_ADDRESS / 4) {
        model->exit_code = word;
        model->has_exited = true;
    }
    step->has_result = false;
    return true;
}

static uint32_t jump_offset(uint32_t word)
{
    return sign_extend(field(word, 31, 31) << 20 | field(word, 19, 12) << 12 |
                           field(word, 20, 20) << 11 | field(word, 30, 21) << 1,
                       21);
}

static bool execute(RiscvModel *model, Step *step)
{
    uint32_t opcode = field(step->word, 6, 0);
    switch (opcode) {
    case OPCODE_LUI:
    case OPCODE_AUIPC:
        step->result = (step->word >> 12 << 12) + (opcode == OPCODE_LUI ? 0 : model->pc);
        return true;
    case OPCODE_JAL:
        step->result = step->next_pc;
        step->next_pc = model->pc + jump_offset(step->word);
        return true;
    case OPCODE_JALR:
        step->result = step->next_pc;
        step->next_pc = (step->first + sign_extend(step->word >> 20, 12)) & ~1U;
        return step->funct3 == 0;
    case OPCODE_BRANCH:
        return branch(step, model->pc);
    case OPCODE_LOAD:
        return load(model, step);
    case OPCODE_STORE:
        return store(model, step);
    case OPCODE_IMMEDIATE:
    case OPCODE_REGISTER:
        return compute(step, opcode == OPCODE_IMMEDIATE);
    case OPCODE_FENCE:
        step->has_result = false;
        return step->funct3 == 0;
    default:
        return false;
    }
}

void riscv_model_run(RiscvModel *model, uint64_t most_instructions)
{
    while (!model->has_exited && model->retired < most_instructions) {
        uint32_t word = read_word(model, model->pc);
        Step step = {
            .word = word,
            .funct3 = field(word, 14, 12),
            .first = model->registers[field(word, 19, 15)],
            .second = model->registers[field(word, 24, 20)],
            .next_pc = model->pc + 4,
            .has_result = true,
        };
        if (!execute(model, &step) || step.next_pc % 4 != 0) {
            model->has_trapped = true;
            return;
        }
        if (step.has_result && field(word, 11, 7) != 0) {
            model->registers[field(word, 11, 7)] = step.result;
        }
        model->pc = step.next_pc;
        model->retired++;
    }
}
