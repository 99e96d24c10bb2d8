# Prints the bytes that a trace's column `uart_tx` carries, at 115200 baud and 12 MHz.
BEGIN { FS = ","; period = 12000000 / 115200; bit = -1 }
NR == 1 { for (field = 1; field <= NF; field++) if ($field == "uart_tx") column = field; next }
bit < 0 && $column == "False" { start = $1; bit = 1; byte = 0 }
bit > 0 && $1 >= start + (bit + 0.5) * period {
    if (bit <= 8) {
        byte += ($column == "True") * 2 ^ (bit++ - 1)
    } else {
        printf "%c", ($column == "True" ? byte : 63)
        bit = -1
    }
}
