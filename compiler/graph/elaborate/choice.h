// WHEN and WHILE.
#pragma once

#include "compiler/graph/elaborate/expression.h"

Evaluator evaluate_choice;
