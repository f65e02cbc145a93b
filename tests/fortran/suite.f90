! Holds the module heddle to Fortran's own array operations.
module checks
  use, intrinsic :: iso_c_binding
  use heddle
  implicit none
  integer, parameter :: dp = c_double
  integer :: stat, failures = 0
  character(300) :: message

  interface
    subroutine number_section(a, stat, errmsg) bind(c)
      import
      real(dp), intent(inout) :: a(:, :)
      integer(c_int), intent(out), optional :: stat
      character(*, c_char), intent(inout), optional :: errmsg
    end subroutine

    subroutine number_block(a, stat, errmsg) bind(c)
      import
      real(dp), intent(inout) :: a(:, :)
      integer(c_int), intent(out), optional :: stat
      character(*, c_char), intent(inout), optional :: errmsg
    end subroutine

    subroutine number_on_device(a, stat, errmsg) bind(c)
      import
      integer(c_int64_t), value :: a
      integer(c_int), intent(out), optional :: stat
      character(*, c_char), intent(inout), optional :: errmsg
    end subroutine
  end interface

contains

  subroutine expect(holds, what)
    logical, intent(in) :: holds
    character(*), intent(in) :: what
    if (holds) return
    failures = failures + 1
    print *, "failed: ", what
  end subroutine

  subroutine expect_error(words)
    character(*), intent(in) :: words
    call expect(stat /= 0 .and. index(message, words) > 0, words // ", and not: " // trim(message))
    message = ""
  end subroutine

  elemental logical function near(a, b)
    real(dp), intent(in) :: a, b
    near = abs(a - b) < 1e-11_dp
  end function

  function numbered(rows, columns) result(a)
    integer, intent(in) :: rows, columns
    real(dp) :: a(rows, columns)
    integer :: i, j
    a = reshape([((100 * i + j, i=1, rows), j=1, columns)], shape(a))
  end function

  subroutine kernels_take_sections()
    real(dp) :: a(-2:9, 7), wanted(-2:9, 7), cube(4, 5, 6)
    type(device_array) :: d
    a = -1
    wanted = -1
    call number_section(a(0:8:2, 2:7:3))
    wanted(0:8:2, 2:7:3) = numbered(5, 2)
    call number_block(a(-2:-1, 3:6))
    wanted(-2:-1, 3:6) = numbered(2, 4)
    call number_block(a(3:2, :))
    call expect(all(near(a, wanted)), "sections")
    cube = 0
    call number_section(cube(2, :, :), stat)
    call expect(stat == 0 .and. all(near(cube(2, :, :), numbered(5, 6))) .and. count(cube > 0) == 30, "a plane")
    call number_block(a(::2, :), stat, message)
    call expect_error("LayoutLeft")
    call number_section(a(9:0:-1, :), stat, message)
    call expect_error("runs backwards")

    d = a
    call number_on_device(d%handle)
    a = d
    call expect(all(near(a, numbered(12, 7))), "a kernel on the device")
    d = cube
    call number_on_device(d%handle, stat, message)
    call expect_error("has rank 3, and must have rank 2")
    d = real(a)
    call number_on_device(d%handle, stat, message)
    call expect_error("float32, and must have float64")
  end subroutine

  subroutine assignments_copy()
    type :: state
      type(device_array) :: field
    end type
    type(device_array) :: d, e
    type(state) :: first, second
    real(dp) :: a(6, 5), b(6, 5), empty(0, 3)
    integer(c_int64_t) :: big(3)
    integer :: whole(4)
    complex :: z(2, 2, 2)
    call random_number(a)
    call expect(.not. d%allocated() .and. d%size() == 0, "unallocated")
    d = a(6:1:-2, 2:)
    e = d
    d = 7
    b = -1
    b(2::2, 4:1:-1) = e
    call expect(all(near(b(2::2, 4:1:-1), a(6:1:-2, 2:))) .and. count(b < 0) == 18, "sections both ways")
    call expect(all(d%shape() == [3, 4]), "a section's shape")
    call expect(near(asum(d), 84.0_dp), "a fill")
    first%field = a
    second = first
    first%field = 0
    b = second%field
    call expect(all(near(a, b)), "a component is copied")

    call d%allocate([3], mold=0_c_int64_t)
    big = d
    call expect(all(big == 0), "zeros")
    d = huge(big) - 1
    big = d
    call expect(all(big == huge(big) - 1), "a large integer")
    d = [1, 2, 3, 4]
    whole = d
    call expect(all(whole == [1, 2, 3, 4]), "integers")
    call d%allocate([2, 2, 2], mold=z)
    call fill(d, (1.5_dp, -2.0_dp))
    z = d
    call expect(all(abs(z - (1.5, -2.0)) < 1e-6), "complex numbers")
    d = empty
    empty = d
    call expect(d%allocated() .and. d%size() == 0, "an empty array")
  end subroutine

  subroutine time_levels_move_along()
    type(device_array) :: u(3)
    integer :: k
    do k = 1, 3
      u(k) = [real(k, dp)]
    end do
    if (command_argument_count() == 2) u(2:3) = u(1:2)
    u(3) = u(2)
    u(2:2) = u(1:1)
    call expect(all(nint([(asum(u(k)), k=1, 3)]) == [1, 1, 2]), "time levels")
  end subroutine

  subroutine assumed_size_is_refused(a)
    real(dp), intent(in) :: a(*)
    type(device_array) :: d
    call upload(a, d, stat, message)
    call expect_error("assumed size")
  end subroutine

  subroutine errors_are_reported()
    type(device_array) :: d, e
    real(dp) :: a(2, 3), b(3, 2)
    character(5) :: short
    a = 1
    d = a
    call download(d, b, stat, message)
    call expect_error("the shape (3, 2)")
    call gemm(1, d, d, 0, d, stat=stat, errmsg=message)
    call expect_error("2 x 3")
    call gemm(1, d, d, 0, d, transa="Q", stat=stat, errmsg=message)
    call expect_error("Q")
    call axpy(1, d, e, stat, message)
    call expect_error("y is not allocated")
    e = real(a)
    call axpy(1, d, e, stat, message)
    call expect_error("float32")
    call scal((0, 1), d, stat, message)
    call expect_error("alpha is complex")
    call upload([.true.], d, stat, message)
    call expect_error("must be integer, real")
    call d%allocate([2**30, 2**20], 0.0_dp, stat, message)
    call expect_error("device_array")
    call expect(near(asum(d), 6.0_dp), "a failure keeps the old array")
    call e%deallocate()
    call fill(e, 1, stat, short)
    call expect(stat /= 0 .and. short == "The d", "a short errmsg")
  end subroutine

  subroutine blas_matches_fortran()
    real(dp) :: a(5, 5), b(5, 3), c(5, 3), x(5), y(5), upper(5, 5), square(5, 5)
    complex(dp) :: z(5, 3), gram(3, 3)
    real :: single(5)
    type(device_array) :: da, db, dc, dx, dy
    integer :: i, j
    call random_number(a)
    call random_number(b)
    call random_number(x)
    do i = 1, 5
      a(i, i) = 4
    end do
    upper = reshape([((merge(a(i, j), 0.0_dp, i <= j), i=1, 5), j=1, 5)], [5, 5])
    da = a
    db = b
    dc = b
    dx = x
    dy = x
    call gemm(2, da, db, -1.0, dc, transa="T")
    c = dc
    call expect(all(near(c, 2 * matmul(transpose(a), b) - b)), "gemm")
    call symm(1, da, db, 0, dc)
    c = dc
    call expect(all(near(c, matmul(upper + transpose(upper), b) - 4 * b)), "symm")
    dc = db
    call trmm(1, da, dc, transa="T")
    c = dc
    call expect(all(near(c, matmul(transpose(upper), b))), "trmm")
    call trsm(3, da, dc, transa="T")
    c = dc
    call expect(all(near(c, 3 * b)), "trsm")
    call gemv(1, da, dx, 2, dy)
    y = dy
    call expect(all(near(y, matmul(a, x) + 2 * x)), "gemv")
    call expect(near(dot(dx, dy), dot_product(x, y)), "dot")
    call expect(near(nrm2(db), norm2(b)), "nrm2")
    call expect(iamax(dy) == maxloc(y, 1), "iamax")
    call ger(2, dx, dy, da)
    square = da
    call expect(all(near(square, a + 2 * spread(x, 2, 5) * spread(y, 1, 5))), "ger")
    da = a
    dy = matmul(upper, x)
    call trsv(da, dy)
    call axpby(2, dx, 3, dy)
    call scal(2, dy)
    call swap(dx, dy)
    y = dx
    call expect(all(near(y, 10 * x)), "trsv, axpby, scal and swap")
    call syrk(1, db, 0, da, uplo="L")
    square = da
    call expect(near(square(4, 2), dot_product(b(4, :), b(2, :))) .and. near(square(2, 4), a(2, 4)), "syrk")

    z = cmplx(b, c, dp)
    db = z
    call dc%allocate([3, 3], mold=z)
    call gemm((0, 1), db, db, 0, dc, transa="C")
    gram = dc
    call expect(all(abs(gram - (0, 1) * matmul(conjg(transpose(z)), z)) < 1e-11), "complex gemm")
    call expect(abs(dotc(db, db) - sum(conjg(z) * z)) < 1e-11, "dotc")
    call expect(abs(dotu(db, db) - sum(z * z)) < 1e-11, "dotu")
    dx = real(x)
    dy = real(x)
    call axpy(0.5_dp, dx, dy)
    single = dy
    call expect(all(abs(single - 1.5 * x) < 1e-6), "single precision")
  end subroutine

end module

program suite
  use checks
  implicit none
  type(device_array) :: unallocated
  if (command_argument_count() == 1) unallocated = 1
  call random_init(repeatable=.true., image_distinct=.false.)
  call kernels_take_sections()
  call assignments_copy()
  call time_levels_move_along()
  call assumed_size_is_refused([1.0_dp])
  call errors_are_reported()
  call blas_matches_fortran()
  call device_fence()
  if (failures > 0) error stop 1
end program
