// The words that cannot be identifiers: the keywords of Verilog-2005, SystemVerilog-2017 and C++20,
// SystemVerilog's built-in classes, Icarus's own types, and what Verilator rejects as SYMRSVDWORD.
#include "compiler/verilog/names.h"

#include <stdlib.h>
#include <string.h>

// Sorted by strcmp.
// clang-format off
static const char *const RESERVED_WORDS[] = {
    "abort", "accept_on", "alias", "alignas", "alignof", "always", "always_comb", "always_ff",
    "always_latch", "and", "and_eq", "asm", "assert", "assign", "assume", "atomic_cancel",
    "atomic_commit", "atomic_noexcept", "auto", "automatic", "before", "begin", "bind", "bins",
    "binsof", "bit", "bit_vector", "bitand", "bitor", "bool", "break", "buf", "bufif0", "bufif1",
    "byte", "case", "casex", "casez", "catch", "cdecl", "cell", "chandle", "char", "char16_t",
    "char32_t", "char8_t", "checker", "class", "clocking", "cmos", "co_await", "co_return",
    "co_yield", "compl", "complex", "concept", "config", "const", "const_cast", "const_iterator",
    "const_reference", "consteval", "constexpr", "constinit", "constraint", "context", "continue",
    "cover", "covergroup", "coverpoint", "cross", "deassign", "decltype", "default", "defparam",
    "delete", "deque", "design", "disable", "dist", "do", "double", "dynamic_cast", "edge", "else",
    "end", "endcase", "endchecker", "endclass", "endclocking", "endconfig", "endfunction",
    "endgenerate", "endgroup", "endinterface", "endmodule", "endpackage", "endprimitive",
    "endprogram", "endproperty", "endsequence", "endspecify", "endtable", "endtask", "enum",
    "event", "eventually", "expect", "explicit", "export", "extends", "extern", "false", "far",
    "final", "first_match", "float", "for", "force", "foreach", "forever", "fork", "forkjoin",
    "friend", "function", "generate", "genvar", "global", "goto", "highz0", "highz1", "huge", "if",
    "iff", "ifnone", "ignore_bins", "illegal_bins", "implements", "implies", "import", "incdir",
    "include", "initial", "inline", "inout", "input", "inside", "instance", "int", "integer",
    "interconnect", "interface", "interrupt", "intersect", "iterator", "join", "join_any",
    "join_none", "large", "let", "liblist", "library", "list", "local", "localparam", "logic",
    "long", "longint", "macromodule", "mailbox", "map", "matches", "medium", "modport", "module",
    "mutable", "namespace", "nand", "near", "negedge", "nettype", "new", "nexttime", "nmos",
    "noexcept", "nor", "noshowcancelled", "not", "not_eq", "notif0", "notif1", "null", "nullptr",
    "operator", "or", "or_eq", "output", "override", "package", "packed", "parameter", "pascal",
    "pmos", "posedge", "primitive", "priority", "private", "process", "program", "property",
    "protected", "public", "pull0", "pull1", "pulldown", "pullup", "pulsestyle_ondetect",
    "pulsestyle_onevent", "pure", "queue", "rand", "randc", "randcase", "randsequence", "rcmos",
    "real", "realtime", "ref", "reference", "reg", "register", "reinterpret_cast", "reject_on",
    "release", "repeat", "requires", "restrict", "return", "rnmos", "rpmos", "rtran", "rtranif0",
    "rtranif1", "s_always", "s_eventually", "s_nexttime", "s_until", "s_until_with", "sc_clock",
    "sc_in", "sc_inout", "sc_out", "sc_signal", "scalared", "semaphore", "sensitive",
    "sensitive_neg", "sensitive_pos", "sequence", "set", "short", "shortint", "shortreal",
    "showcancelled", "signed", "sizeof", "small", "soft", "solve", "specify", "specparam", "stack",
    "static", "static_assert", "static_cast", "std", "string", "strong", "strong0", "strong1",
    "struct", "super", "supply0", "supply1", "switch", "sync_accept_on", "sync_reject_on",
    "synchronized", "table", "tagged", "task", "template", "this", "thread_local", "throughout",
    "throw", "time", "timeprecision", "timeunit", "tran", "tranif0", "tranif1", "transaction_safe",
    "transaction_safe_dynamic", "tri", "tri0", "tri1", "triand", "trior", "trireg", "true", "try",
    "type", "type_info", "typedef", "typeid", "typename", "uint16_t", "uint32_t", "uint8_t",
    "union", "unique", "unique0", "unsigned", "until", "until_with", "untyped", "use", "using",
    "uwire", "var", "vector", "vectored", "virtual", "void", "volatile", "wait", "wait_order",
    "wand", "wchar_t", "weak", "weak0", "weak1", "while", "wildcard", "wire", "with", "within",
    "wone", "wor", "wreal", "xnor", "xor", "xor_eq",
};
// clang-format on

static int compare_with_entry(const void *word, const void *entry)
{
    return strcmp(word, *(const char *const *)entry);
}

bool name_is_reserved(const char *word)
{
    return bsearch(word, RESERVED_WORDS, COUNT_OF(RESERVED_WORDS), sizeof(RESERVED_WORDS[0]),
                   compare_with_entry) != NULL;
}
