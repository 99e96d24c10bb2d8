// What every Verilator model includes, precompiled once.
#pragma once

#define VL_USER_FINISH
#include "verilated.h"

#include <cinttypes>
#include <cstdio>
#include <cstring>
