// The tick loop. It runs what the wall clock says is due, takes its messages, and sleeps.
#pragma once

#include "sim/live/exchange.h"

StopReason loop_run(const LiveOptions *options, Exchange *exchange, Diagnostics *diagnostics);
