# Builds each program here into a hex file of 32-bit words: `make`, or `make OUT=folder`.
OUT ?= .
RAM_BYTES ?= 8192
TOOLS ?= riscv64-unknown-elf-
FLAGS := -march=rv32i -mabi=ilp32 -O2 -Wall -Wextra -ffreestanding -nostdlib -T link.ld \
         -Wl,--defsym=ram_bytes=$(RAM_BYTES) -Wl,--no-warn-rwx-segments

.DELETE_ON_ERROR:

all: $(OUT)/hello.hex $(OUT)/workload.hex $(OUT)/instructions.hex

define build_hex
	$(TOOLS)gcc $(FLAGS) $(DEFINES) -o $@.elf start.S $< -lgcc
	$(TOOLS)objcopy -O binary $@.elf $@.bin
	od -An -v -tx4 -w4 --endian=little $@.bin | tr -d ' ' > $@
	rm $@.elf $@.bin
endef

$(OUT)/%.hex: %.c start.S link.ld soc.h
	$(build_hex)

$(OUT)/%.hex: %.S start.S link.ld
	$(build_hex)
