    wire source; // @RATE@
    wire locked;
    @CELL@ #(
        .FEEDBACK_PATH("SIMPLE"),
        .DIVR(4'd@DIVR@),
        .DIVF(7'd@DIVF@),
        .DIVQ(3'd@DIVQ@),
        .FILTER_RANGE(3'd@FILTER_RANGE@)
    ) pll (
        .@REFERENCE@(oscillator),
        .PLLOUTGLOBAL(source),
        .LOCK(locked),
        .RESETB(1'b1),
        .BYPASS(1'b0)
    );
