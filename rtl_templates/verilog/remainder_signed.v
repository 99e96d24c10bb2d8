    // Has the dividend's sign. A zero divisor gives the dividend.
    function [@TOP@:0] @NAME@(input [@TOP@:0] @DIVIDEND@, input [@TOP@:0] @DIVISOR@);
        reg [@TOP@:0] @REMAINDER@;
        begin
            @REMAINDER@ = @UNSIGNED@(@DIVIDEND@[@TOP@] ? -@DIVIDEND@ : @DIVIDEND@,
                @DIVISOR@[@TOP@] ? -@DIVISOR@ : @DIVISOR@);
            @NAME@ = @DIVIDEND@[@TOP@] ? -@REMAINDER@ : @REMAINDER@;
        end
    endfunction
