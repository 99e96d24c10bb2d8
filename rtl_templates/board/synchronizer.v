    // A pin can change at any moment, so it passes two registers before any logic sees it.
    reg [@HIGH@:0] caught_@NAME@ = 0;
    reg [@HIGH@:0] in_@NAME@ = 0;
    always @(posedge clock) begin
        caught_@NAME@ <= {@PINS@};
        in_@NAME@ <= caught_@NAME@;
    end

