    // A zero divisor gives the dividend.
    function [@TOP@:0] @NAME@(input [@TOP@:0] @DIVIDEND@, input [@TOP@:0] @DIVISOR@);
        @NAME@ = @DIVISOR@ == @WIDTH@'d0 ? @DIVIDEND@ : @DIVIDEND@ % @DIVISOR@;
    endfunction
