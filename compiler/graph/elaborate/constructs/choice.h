// WHEN and WHILE.
#pragma once

#include "compiler/graph/elaborate/constructs/expression.h"

Evaluator evaluate_choice;
