// Raises `fails` in a tick in which an assertion fails, unless the run has already finished.
module boon_claim (input wire clock, input wire [@INPUT_BITS@-1:0] stimulus, output wire fails);
    wire [@EFFECT_COUNT@:0] effects;
    boon_design boon_design (@OUR_CONNECTIONS@
    );

    reg has_finished = 1'b0;
    always @(posedge clock) if (|{1'b0@FINISHES@}) has_finished <= 1'b1;
    assign fails = |{1'b0@FAILURES@} && !has_finished;
endmodule
