    // A zero divisor gives all ones.
    function [@TOP@:0] @NAME@(input [@TOP@:0] @DIVIDEND@, input [@TOP@:0] @DIVISOR@);
        @NAME@ = @DIVISOR@ == @WIDTH@'d0 ? ~@WIDTH@'d0 : @DIVIDEND@ / @DIVISOR@;
    endfunction
