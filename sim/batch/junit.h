// Results as JUnit XML, which CI services display.
#pragma once

#include "sim/batch/jobs.h"

typedef struct {
    const char *group; // the file
    const char *name;
    JobResult result; // the first line of a failure's text is its summary
} TestRecord;

typedef VECTOR(TestRecord) TestRecordList;

// Well-formed whatever bytes the texts hold. False if it reported an error.
bool junit_write(Arena *arena, const char *path, const char *suite, const TestRecordList *records,
                 Diagnostics *diagnostics);
