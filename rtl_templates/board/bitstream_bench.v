// Puts an unpacked bitstream on a board: the world pulls each pin weakly, and the chip may overrule.
module bitstream_bench (
    input wire oscillator@PORTS@
);
@PULLS@
    chip chip (
        .oscillator(oscillator)@CONNECTIONS@
    );
endmodule

// Gives one cycle for each of the bench's. It locks only if the bitstream has the intended settings.
module ideal_pll #(
    parameter FEEDBACK_PATH = "", DELAY_ADJUSTMENT_MODE_FEEDBACK = "",
    parameter DELAY_ADJUSTMENT_MODE_RELATIVE = "", PLLOUT_SELECT = "",
    parameter SHIFTREG_DIV_MODE = 0, FDA_FEEDBACK = 0, FDA_RELATIVE = 0,
    parameter [3:0] DIVR = 0,
    parameter [6:0] DIVF = 0,
    parameter [2:0] DIVQ = 0, FILTER_RANGE = 0,
    parameter ENABLE_ICEGATE = 0, TEST_MODE = 0
) (
    input wire PACKAGEPIN, REFERENCECLK, EXTFEEDBACK, BYPASS, RESETB, LATCHINPUTVALUE, SDI, SCLK,
    input wire [7:0] DYNAMICDELAY,
    output wire PLLOUTCORE, PLLOUTGLOBAL, LOCK, SDO
);
    assign PLLOUTCORE = bitstream_bench.oscillator;
    assign PLLOUTGLOBAL = bitstream_bench.oscillator;
    assign LOCK = RESETB && !BYPASS && {DIVR, DIVF, DIVQ, FILTER_RANGE} == {@PLL_SETTINGS@};
endmodule
