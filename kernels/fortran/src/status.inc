! The last two arguments of a procedure that can fail.
#define STATUS integer(c_int), intent(out), optional :: stat; character(*, c_char), intent(inout), optional :: errmsg
