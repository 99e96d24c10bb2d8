// The netlist's operations on values of any width, in words.
#pragma once

#include "compiler/netlist/netlist.h"
#include "sim/native/words/rope.h"

// Any operation from NET_AND to NET_LESS_SIGNED.
Rope rope_operate(WordProgram *program, NetOperation operation, const Rope *left,
                  const Rope *right);

Rope rope_not(WordProgram *program, const Rope *operand);
Rope rope_parity(WordProgram *program, const Rope *operand);
Rope rope_sign_extend(WordProgram *program, const Rope *operand, uint32_t width);

// An amount or an address as one word: all ones if it does not fit.
WordId rope_saturate(WordProgram *program, const Rope *operand);
