// Log/, Test/ and Document/new. Each passes its operand on.
#pragma once

#include "compiler/graph/elaborate/builtin.h"

extern const Builtin effect_builtins[];
