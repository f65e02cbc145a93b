program saxpy
  use heddle
  implicit none
  real :: x(1000) = 1, y(1000) = 2
  type(device_array) :: device_x, device_y

  device_x = x
  device_y = y
  call axpy(3.0, device_x, device_y)
  y = device_y

  print *, sum(y)
  if (nint(sum(y)) /= 5000) error stop
end program
