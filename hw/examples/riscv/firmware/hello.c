#include "soc.h"

int main(void)
{
    put_text("Hello from RISC-V in Boon!\n");
    return 0;
}
