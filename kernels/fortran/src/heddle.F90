!> Arrays on the device, and BLAS on them. With no `stat`, an error stops the program with its message.
module heddle
  use heddle_arrays
  use heddle_blas
end module
