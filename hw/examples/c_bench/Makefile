# Writes the doorbell's C model, builds the bench against it and runs it.
BOONHW ?= $(firstword $(wildcard ../../../build/boonhw) boonhw)
OUT ?= build

.PHONY: run
run: $(OUT)/bench
	$<

$(OUT)/bench: bench.c $(OUT)/doorbell_model.c
	$(CC) $(CFLAGS) -I$(OUT) -o $@ $^ -lcmocka

$(OUT)/doorbell_model.c: doorbell.bn
	$(BOONHW) c $< -o $(OUT)
