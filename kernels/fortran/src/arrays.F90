#include "status.inc"

module heddle_arrays
  use, intrinsic :: iso_c_binding
  use heddle_status
  implicit none
  private
  public :: device_array, upload, download, fill, device_fence

  !> An array in the default back end's memory. Like an allocatable one, it takes the shape of an array that is assigned
  !> to it, and is freed at the end of its scope. It takes that array's type too.
  type :: device_array
    !> What a C++ kernel takes.
    integer(c_int64_t) :: handle = 0
  contains
    generic :: allocate => allocate_int32, allocate_int64
    procedure :: deallocate => release
    procedure :: allocated => is_allocated
    procedure :: shape => shape_of
    procedure :: size => size_of
    generic :: assignment(=) => from_device, from_real32, from_real64, from_complex32, from_complex64, from_int32, from_int64, &
                                to_real32, to_real64, to_complex32, to_complex64, to_int32, to_int64
    procedure, private :: allocate_int32, allocate_int64
    procedure, private :: from_device, from_real32, from_real64, from_complex32, from_complex64, from_int32, from_int64
    procedure, private, pass(array) :: to_real32, to_real64, to_complex32, to_complex64, to_int32, to_int64
    final :: finalise
  end type

  interface
    subroutine heddle_allocate(handle, mold, rank, extents, stat, errmsg) bind(c)
      import
      integer(c_int64_t), intent(inout) :: handle
      type(*), intent(in) :: mold(..)
      integer(c_int), value :: rank
      integer(c_int64_t), intent(in) :: extents(*)
      STATUS
    end subroutine

    subroutine heddle_release(handle) bind(c)
      import
      integer(c_int64_t), intent(inout) :: handle
    end subroutine

    pure subroutine heddle_shape(handle, rank, extents) bind(c)
      import
      integer(c_int64_t), value :: handle
      integer(c_int), intent(out) :: rank
      integer(c_int64_t), intent(out) :: extents(8)
    end subroutine

    subroutine heddle_upload(host, handle, stat, errmsg) bind(c)
      import
      type(*), intent(in) :: host(..)
      integer(c_int64_t), intent(inout) :: handle
      STATUS
    end subroutine

    subroutine heddle_download(handle, host, stat, errmsg) bind(c)
      import
      integer(c_int64_t), value :: handle
      type(*), intent(inout) :: host(..)
      STATUS
    end subroutine

    subroutine heddle_assign(from, to) bind(c)
      import
      integer(c_int64_t), value :: from
      integer(c_int64_t), intent(inout) :: to
    end subroutine

    !> Waits for all work on the device, and reports a kernel that has failed.
    subroutine device_fence(stat, errmsg) bind(c, name="heddle_fence")
      import
      STATUS
    end subroutine
  end interface

contains

  !> Gives the array these extents, the type of `mold`, and zeros.
  subroutine allocate_int64(array, extents, mold, stat, errmsg)
    class(device_array), intent(inout) :: array
    integer(c_int64_t), intent(in) :: extents(:)
    type(*), intent(in) :: mold(..)
    STATUS
    character(longest_message) :: message
    call heddle_allocate(array%handle, mold, size(extents), extents, stat, message)
    call pass_on(message, stat, errmsg)
  end subroutine

  subroutine allocate_int32(array, extents, mold, stat, errmsg)
    class(device_array), intent(inout) :: array
    integer(c_int32_t), intent(in) :: extents(:)
    type(*), intent(in) :: mold(..)
    STATUS
    call allocate_int64(array, int(extents, c_int64_t), mold, stat, errmsg)
  end subroutine

  subroutine release(array)
    class(device_array), intent(inout) :: array
    call heddle_release(array%handle)
  end subroutine

  impure elemental subroutine finalise(array)
    type(device_array), intent(inout) :: array
    call release(array)
  end subroutine

  pure logical function is_allocated(array)
    class(device_array), intent(in) :: array
    is_allocated = size(shape_of(array)) > 0
  end function

  !> Empty if the array is not allocated.
  pure function shape_of(array) result(extents)
    class(device_array), intent(in) :: array
    integer(c_int64_t), allocatable :: extents(:)
    integer(c_int64_t) :: listed(8)
    integer(c_int) :: count
    call heddle_shape(array%handle, count, listed)
    extents = listed(:count)
  end function

  pure integer(c_int64_t) function size_of(array)
    class(device_array), intent(in) :: array
    size_of = merge(product(shape_of(array)), 0_c_int64_t, is_allocated(array))
  end function

  !> `array = host`, with a status.
  subroutine upload(host, array, stat, errmsg)
    type(*), intent(in) :: host(..)
    type(device_array), intent(inout) :: array
    STATUS
    character(longest_message) :: message
    call heddle_upload(host, array%handle, stat, message)
    call pass_on(message, stat, errmsg)
  end subroutine

  !> `host = array`, with a status. The two must have one type and shape.
  subroutine download(array, host, stat, errmsg)
    type(device_array), intent(in) :: array
    type(*), intent(inout) :: host(..)
    STATUS
    character(longest_message) :: message
    call heddle_download(array%handle, host, stat, message)
    call pass_on(message, stat, errmsg)
  end subroutine

  !> `array = value`, with a status. The number is converted to the array's type.
  subroutine fill(array, value, stat, errmsg)
    type(device_array), intent(inout) :: array
    type(*), intent(in) :: value(..)
    STATUS
    if (rank(value) /= 0) error stop "heddle: fill takes one number. For an array, call upload."
    call upload(value, array, stat, errmsg)
  end subroutine

  impure elemental subroutine from_device(array, other)
    class(device_array), intent(inout) :: array
    type(device_array), intent(in) :: other
    call heddle_assign(other%handle, array%handle)
  end subroutine

! An assignment needs a procedure for each type.
#define FROM(NAME, TYPE) subroutine NAME(array, host); class(device_array), intent(inout) :: array; \
  TYPE, intent(in) :: host(..); call upload(host, array); end subroutine
#define TO(NAME, TYPE) subroutine NAME(host, array); class(device_array), intent(in) :: array; \
  TYPE, intent(inout) :: host(..); call download(array, host); end subroutine

  FROM(from_real32, real(c_float))
  FROM(from_real64, real(c_double))
  FROM(from_complex32, complex(c_float))
  FROM(from_complex64, complex(c_double))
  FROM(from_int32, integer(c_int32_t))
  FROM(from_int64, integer(c_int64_t))
  TO(to_real32, real(c_float))
  TO(to_real64, real(c_double))
  TO(to_complex32, complex(c_float))
  TO(to_complex64, complex(c_double))
  TO(to_int32, integer(c_int32_t))
  TO(to_int64, integer(c_int64_t))

end module
