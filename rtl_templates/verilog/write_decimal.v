`ifndef SYNTHESIS
    // Prints a number that is too wide for %d, nine digits at a time.
    task @NAME@(input [@WIDTH@-1:0] @VALUE@);
        reg [@WIDTH@-1:0] @REST@;
        reg [63:0] @CARRY@;
        reg [63:0] @WORD@;
        reg [63:0] @GROUPS@ [0:@WIDTH@/29];
        reg @MORE@;  // a wide loop condition would hang Verilator
        integer @COUNT@;
        integer @AT@;
        begin
            @REST@ = @VALUE@;
            @COUNT@ = 0;
            @MORE@ = 1'b1;
            while (@MORE@) begin
                @CARRY@ = 64'd0;
                for (@AT@ = @WIDTH@ - 32; @AT@ >= 0; @AT@ = @AT@ - 32) begin
                    @CARRY@ = {@CARRY@[31:0], @REST@[@AT@ +: 32]};
                    @WORD@ = @CARRY@ / 64'd1000000000;
                    @REST@[@AT@ +: 32] = @WORD@[31:0];
                    @CARRY@ = @CARRY@ % 64'd1000000000;
                end
                @GROUPS@[@COUNT@] = @CARRY@;
                @COUNT@ = @COUNT@ + 1;
                @MORE@ = |@REST@;
            end
            $write("%0d", @GROUPS@[@COUNT@ - 1]);
            for (@AT@ = @COUNT@ - 2; @AT@ >= 0; @AT@ = @AT@ - 1) begin
                $write("%09d", @GROUPS@[@AT@]);
            end
        end
    endtask
`endif
