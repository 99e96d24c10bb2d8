
    // The clock comes straight from a register, so it has no glitches.
    localparam DIVISOR = @DIVISOR@;
    reg [@WIDTH@-1:0] phase = 0;
    reg clock = 1'b0;
    always @(posedge source) begin
        phase <= phase == DIVISOR - 1 ? 0 : phase + 1'b1;
        clock <= phase == DIVISOR - 1 || (clock && phase != DIVISOR / 2 - 1);
    end
