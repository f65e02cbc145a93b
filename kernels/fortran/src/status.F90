!> gfortran 12 cannot hand a string of assumed length on to C++, so an error's message comes through a buffer.
module heddle_status
  use, intrinsic :: iso_c_binding, only: c_int
  implicit none
  integer, parameter :: longest_message = 1000

contains

  subroutine pass_on(message, stat, errmsg)
    character(*), intent(in) :: message
    integer(c_int), intent(in), optional :: stat
    character(*), intent(inout), optional :: errmsg
    if (.not. (present(stat) .and. present(errmsg))) return
    if (stat /= 0) errmsg = message
  end subroutine

end module
