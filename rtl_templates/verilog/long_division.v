    // Long division. A zero divisor gives a quotient of all ones and leaves the dividend over.
    function [@TOP@:0] @NAME@(input [@TOP@:0] @DIVIDEND@, input [@TOP@:0] @DIVISOR@);
        reg [@TOP@:0] @QUOTIENT@;
        reg [@TOP@:0] @REMAINDER@;
        integer @STEP@;
        begin
            @QUOTIENT@ = @DIVIDEND@;
            @REMAINDER@ = @WIDTH@'d0;
            for (@STEP@ = 0; @STEP@ < @WIDTH@; @STEP@ = @STEP@ + 1) begin
                @REMAINDER@ = {@REMAINDER@[@TOP@-1:0], @QUOTIENT@[@TOP@]};
                @QUOTIENT@ = {@QUOTIENT@[@TOP@-1:0], @REMAINDER@ >= @DIVISOR@};
                if (@QUOTIENT@[0]) @REMAINDER@ = @REMAINDER@ - @DIVISOR@;
            end
            @NAME@ = @RESULT@;
        end
    endfunction
