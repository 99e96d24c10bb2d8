// Verilator's runtime library as one object, built once for all models.
#define VL_USER_FINISH
#include "verilated.cpp"
#include "verilated_dpi.cpp"
#include "verilated_threads.cpp"

// Whoever drives the harness decides when a run ends.
void vl_finish(const char *, int, const char *)
{
}
