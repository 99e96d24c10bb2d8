    // Rounds toward zero. A zero divisor gives all ones.
    function [@TOP@:0] @NAME@(input [@TOP@:0] @DIVIDEND@, input [@TOP@:0] @DIVISOR@);
        reg [@TOP@:0] @QUOTIENT@;
        begin
            @QUOTIENT@ = @UNSIGNED@(@DIVIDEND@[@TOP@] ? -@DIVIDEND@ : @DIVIDEND@,
                @DIVISOR@[@TOP@] ? -@DIVISOR@ : @DIVISOR@);
            @NAME@ = @DIVIDEND@[@TOP@] != @DIVISOR@[@TOP@] && |@DIVISOR@ ? -@QUOTIENT@ : @QUOTIENT@;
        end
    endfunction
