#include "status.inc"

!> The arrays of a call have one type, which is real or complex. A coefficient is a number of any type. The letters are
!> BLAS's, and by default are side='L', uplo='U', trans='N' and diag='N'. Level 1 takes arrays of any rank.
module heddle_blas
  use, intrinsic :: iso_c_binding
  use heddle_arrays, only: device_array
  use heddle_status
  implicit none
  private
  public :: swap, scal, axpy, axpby, dot, dotc, dotu, nrm2, asum, iamax, gemv, ger, trsv, gemm, symm, syrk, trmm, trsm

  !> `Arguments` of blas.cpp.
  type, bind(c) :: arguments
    integer(c_int64_t) :: arrays(3) = 0
    complex(c_double) :: alpha = 0, beta = 0, result = 0
    character(c_char) :: side = 'L', uplo = 'U', transa = 'N', transb = 'N', diag = 'N'
  end type

  abstract interface
    subroutine routine(given, stat, errmsg) bind(c)
      import
      type(arguments), intent(inout) :: given
      STATUS
    end subroutine
  end interface

  procedure(routine), bind(c) :: heddle_swap, heddle_scal, heddle_axpby, heddle_dot, heddle_dotc, heddle_dotu
  procedure(routine), bind(c) :: heddle_nrm2, heddle_asum, heddle_iamax, heddle_gemv, heddle_ger, heddle_trsv
  procedure(routine), bind(c) :: heddle_gemm, heddle_symm, heddle_syrk, heddle_trmm, heddle_trsm

contains

  complex(c_double) function number(given)
    class(*), intent(in) :: given
    select type (given)
    type is (real(c_float)); number = given
    type is (real(c_double)); number = given
    type is (complex(c_float)); number = given
    type is (complex(c_double)); number = given
    type is (integer(c_int32_t)); number = given
    type is (integer(c_int64_t)); number = real(given, c_double)
    class default; error stop "heddle: a coefficient must be an integer, real or complex number of kind 4 or 8."
    end select
  end function

  subroutine run(called, arrays, stat, errmsg, alpha, beta, side, uplo, transa, transb, diag, answer)
    procedure(routine) :: called
    integer(c_int64_t), intent(in) :: arrays(:)
    STATUS
    class(*), intent(in), optional :: alpha, beta
    character, intent(in), optional :: side, uplo, transa, transb, diag
    complex(c_double), intent(out), optional :: answer
    type(arguments) :: given
    character(longest_message) :: message
    given%arrays(:size(arrays)) = arrays
    if (present(alpha)) given%alpha = number(alpha)
    if (present(beta)) given%beta = number(beta)
    if (present(side)) given%side = side
    if (present(uplo)) given%uplo = uplo
    if (present(transa)) given%transa = transa
    if (present(transb)) given%transb = transb
    if (present(diag)) given%diag = diag
    call called(given, stat, message)
    call pass_on(message, stat, errmsg)
    if (present(answer)) answer = given%result
  end subroutine

  !> Exchanges the elements.
  subroutine swap(x, y, stat, errmsg)
    type(device_array), intent(in) :: x, y
    STATUS
    call run(heddle_swap, [x%handle, y%handle], stat, errmsg)
  end subroutine

  !> x = alpha x
  subroutine scal(alpha, x, stat, errmsg)
    class(*), intent(in) :: alpha
    type(device_array), intent(in) :: x
    STATUS
    call run(heddle_scal, [x%handle], stat, errmsg, alpha=alpha)
  end subroutine

  !> y = alpha x + y
  subroutine axpy(alpha, x, y, stat, errmsg)
    class(*), intent(in) :: alpha
    type(device_array), intent(in) :: x, y
    STATUS
    call run(heddle_axpby, [x%handle, y%handle], stat, errmsg, alpha=alpha, beta=1)
  end subroutine

  !> y = alpha x + beta y
  subroutine axpby(alpha, x, beta, y, stat, errmsg)
    class(*), intent(in) :: alpha, beta
    type(device_array), intent(in) :: x, y
    STATUS
    call run(heddle_axpby, [x%handle, y%handle], stat, errmsg, alpha=alpha, beta=beta)
  end subroutine

  !> The sum of x y, for real arrays.
  real(c_double) function dot(x, y, stat, errmsg)
    type(device_array), intent(in) :: x, y
    STATUS
    complex(c_double) :: answer
    call run(heddle_dot, [x%handle, y%handle], stat, errmsg, answer=answer)
    dot = real(answer)
  end function

  !> The sum of conjg(x) y.
  complex(c_double) function dotc(x, y, stat, errmsg)
    type(device_array), intent(in) :: x, y
    STATUS
    complex(c_double) :: answer
    call run(heddle_dotc, [x%handle, y%handle], stat, errmsg, answer=answer)
    dotc = answer
  end function

  !> The sum of x y.
  complex(c_double) function dotu(x, y, stat, errmsg)
    type(device_array), intent(in) :: x, y
    STATUS
    complex(c_double) :: answer
    call run(heddle_dotu, [x%handle, y%handle], stat, errmsg, answer=answer)
    dotu = answer
  end function

  !> The Euclidean norm.
  real(c_double) function nrm2(x, stat, errmsg)
    type(device_array), intent(in) :: x
    STATUS
    complex(c_double) :: answer
    call run(heddle_nrm2, [x%handle], stat, errmsg, answer=answer)
    nrm2 = real(answer)
  end function

  !> The sum of |real| + |imaginary|.
  real(c_double) function asum(x, stat, errmsg)
    type(device_array), intent(in) :: x
    STATUS
    complex(c_double) :: answer
    call run(heddle_asum, [x%handle], stat, errmsg, answer=answer)
    asum = real(answer)
  end function

  !> The first place, counted from 1, at which that size is greatest.
  integer(c_int64_t) function iamax(x, stat, errmsg)
    type(device_array), intent(in) :: x
    STATUS
    complex(c_double) :: answer
    call run(heddle_iamax, [x%handle], stat, errmsg, answer=answer)
    iamax = int(answer, c_int64_t)
  end function

  !> y = alpha a x + beta y
  subroutine gemv(alpha, a, x, beta, y, trans, stat, errmsg)
    class(*), intent(in) :: alpha, beta
    type(device_array), intent(in) :: a, x, y
    character, intent(in), optional :: trans
    STATUS
    call run(heddle_gemv, [a%handle, x%handle, y%handle], stat, errmsg, alpha=alpha, beta=beta, transa=trans)
  end subroutine

  !> a = alpha x transpose(y) + a
  subroutine ger(alpha, x, y, a, stat, errmsg)
    class(*), intent(in) :: alpha
    type(device_array), intent(in) :: x, y, a
    STATUS
    call run(heddle_ger, [x%handle, y%handle, a%handle], stat, errmsg, alpha=alpha)
  end subroutine

  !> x = inverse(a) x, for a triangular a.
  subroutine trsv(a, x, uplo, trans, diag, stat, errmsg)
    type(device_array), intent(in) :: a, x
    character, intent(in), optional :: uplo, trans, diag
    STATUS
    call run(heddle_trsv, [a%handle, x%handle], stat, errmsg, uplo=uplo, transa=trans, diag=diag)
  end subroutine

  !> c = alpha a b + beta c
  subroutine gemm(alpha, a, b, beta, c, transa, transb, stat, errmsg)
    class(*), intent(in) :: alpha, beta
    type(device_array), intent(in) :: a, b, c
    character, intent(in), optional :: transa, transb
    STATUS
    call run(heddle_gemm, [a%handle, b%handle, c%handle], stat, errmsg, alpha=alpha, beta=beta, transa=transa, transb=transb)
  end subroutine

  !> The same for a symmetric a.
  subroutine symm(alpha, a, b, beta, c, side, uplo, stat, errmsg)
    class(*), intent(in) :: alpha, beta
    type(device_array), intent(in) :: a, b, c
    character, intent(in), optional :: side, uplo
    STATUS
    call run(heddle_symm, [a%handle, b%handle, c%handle], stat, errmsg, alpha=alpha, beta=beta, side=side, uplo=uplo)
  end subroutine

  !> c = alpha a transpose(a) + beta c, in one triangle.
  subroutine syrk(alpha, a, beta, c, uplo, trans, stat, errmsg)
    class(*), intent(in) :: alpha, beta
    type(device_array), intent(in) :: a, c
    character, intent(in), optional :: uplo, trans
    STATUS
    call run(heddle_syrk, [a%handle, c%handle], stat, errmsg, alpha=alpha, beta=beta, uplo=uplo, transa=trans)
  end subroutine

  !> b = alpha a b, for a triangular a.
  subroutine trmm(alpha, a, b, side, uplo, transa, diag, stat, errmsg)
    class(*), intent(in) :: alpha
    type(device_array), intent(in) :: a, b
    character, intent(in), optional :: side, uplo, transa, diag
    STATUS
    call run(heddle_trmm, [a%handle, b%handle], stat, errmsg, alpha=alpha, side=side, uplo=uplo, transa=transa, diag=diag)
  end subroutine

  !> b = alpha inverse(a) b, for a triangular a.
  subroutine trsm(alpha, a, b, side, uplo, transa, diag, stat, errmsg)
    class(*), intent(in) :: alpha
    type(device_array), intent(in) :: a, b
    character, intent(in), optional :: side, uplo, transa, diag
    STATUS
    call run(heddle_trsm, [a%handle, b%handle], stat, errmsg, alpha=alpha, side=side, uplo=uplo, transa=transa, diag=diag)
  end subroutine

end module
