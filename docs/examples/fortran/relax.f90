! Relaxes a heated plate twice: with a Fortran loop, and with that loop moved to the device.
program relax
  use, intrinsic :: iso_c_binding
  use heddle
  implicit none

  interface
    subroutine sweep(old, new) bind(c)
      import
      integer(c_int64_t), value :: old, new
    end subroutine
  end interface

  integer, parameter :: n = 64, steps = 50
  real(c_double) :: u(n, n), v(n, n), from_device(n, n)
  type(device_array) :: device_u, device_v
  integer :: step

  u = 0
  u(1, :) = 100
  v = u

  device_u = u
  device_v = v
  do step = 1, steps
    call sweep(device_u%handle, device_v%handle)
    call sweep(device_v%handle, device_u%handle)
  end do
  from_device = device_u

  do step = 1, steps
    call sweep_in_fortran(u, v)
    call sweep_in_fortran(v, u)
  end do

  print '(a, f8.4)', "temperature near the hot edge:", from_device(5, n / 2)
  if (maxval(abs(from_device - u)) > 1e-12) error stop "the two loops disagree"

contains

  subroutine sweep_in_fortran(old, new)
    real(c_double), intent(in) :: old(:, :)
    real(c_double), intent(inout) :: new(:, :)
    integer :: i, j
    do j = 2, n - 1
      do i = 2, n - 1
        new(i, j) = (old(i - 1, j) + old(i + 1, j) + old(i, j - 1) + old(i, j + 1)) / 4
      end do
    end do
  end subroutine

end program
