// Raises `differs` in a tick in which the design's outputs are not its counterpart's.
module boon_claim (input wire clock, input wire [@INPUT_BITS@-1:0] stimulus, output wire differs);
    wire [@OBSERVED_BITS@-1:0] ours;
    wire [@OBSERVED_BITS@-1:0] theirs;
    boon_design boon_design (@OUR_CONNECTIONS@
    );
    @THEIR_TOP@ counterpart (@THEIR_CONNECTIONS@
    );
    assign differs = |{1'b0@DIFFERENCES@};
endmodule
