// riscv_run FIRMWARE.hex: prints the exit code and the count of instructions, by the model.
#include "tests/support/riscv_model.h"

#include <inttypes.h>
#include <stdio.h>

int main(int count, char **arguments)
{
    FILE *file = count == 2 ? fopen(arguments[1], "r") : NULL;
    if (file == NULL) {
        fputs("usage: riscv_run FIRMWARE.hex\n", stderr);
        return 2;
    }
    RiscvModel model = {0};
    size_t index = 0;
    while (index < RISCV_RAM_BYTES / 4 && fscanf(file, "%" SCNx32, &model.ram[index]) == 1) {
        index++;
    }
    fclose(file);
    riscv_model_run(&model, UINT32_MAX);
    printf("%" PRIu32 " %" PRIu64 "\n", model.exit_code, model.retired);
    return model.has_exited ? 0 : 1;
}
