#include "sim/live/serial.h"

enum {
    STOP_BIT = 9
};

void serial_send(SerialLine *line, uint64_t tick, uint8_t byte)
{
    line->is_busy = true;
    line->start = tick;
    line->bit = 0;
    line->bits = 1U << STOP_BIT | (unsigned)byte << 1;
}

uint64_t serial_next_bit(const SerialLine *line)
{
    return line->start + (uint64_t)((line->bit + 1) * line->ticks_per_bit + 0.5);
}

bool serial_level(SerialLine *line, uint64_t tick)
{
    while (line->is_busy && tick >= serial_next_bit(line)) {
        line->is_busy = line->bit++ < STOP_BIT;
    }
    return !line->is_busy || (line->bits >> line->bit & 1);
}

uint64_t serial_next_sample(const SerialLine *line)
{
    return line->start + (uint64_t)((line->bit + 0.5) * line->ticks_per_bit);
}

bool serial_receive(SerialLine *line, bool level, uint64_t first, uint64_t end, uint8_t *byte)
{
    if (!line->is_busy && line->was_high && !level) {
        *line = (SerialLine){.ticks_per_bit = line->ticks_per_bit, .is_busy = true, .start = first};
    }
    line->was_high = level;
    while (line->is_busy && serial_next_sample(line) < end) {
        unsigned bit = line->bit++;
        line->bits |= (unsigned)level << bit;
        line->is_busy = bit < STOP_BIT && !(bit == 0 && level);
        if (bit == STOP_BIT && level) {
            *byte = (uint8_t)(line->bits >> 1);
            return true;
        }
    }
    return false;
}
