// The computer's serial port.
#pragma once

#include <stdint.h>

typedef struct {
    uint32_t serial_data;
    uint32_t exit_code;
    uint32_t serial_busy;
} Devices;

#define DEVICES ((volatile Devices *)0x10000000)

static inline void put_byte(char byte)
{
    while (DEVICES->serial_busy) {
    }
    DEVICES->serial_data = (uint8_t)byte;
}

static inline void put_text(const char *text)
{
    while (*text != '\0') {
        put_byte(*text++);
    }
}
