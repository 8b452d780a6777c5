! Each line that ends in LOOP is one that a loop should be reported at.
module kernels
  implicit none
contains
  subroutine axpy(n, a, x, y)
    integer, intent(in) :: n
    real(8), intent(in) :: a, x(n)
    real(8), intent(inout) :: y(n)
    integer :: i
    do i = 1, n  ! LOOP
      y(i) = y(i) + a * x(i)
    end do
  end subroutine

  function dot(x, y) result(total)
    real(8), intent(in) :: x(:), y(:)
    real(8) :: total
    integer :: i
    total = 0
    do i = 1, size(x)  ! LOOP
      total = total + x(i) * y(i)
    end do
  end function

  subroutine multiply(n, a, b, c)
    integer, intent(in) :: n
    real(8), intent(in) :: a(n, n), b(n, n)
    real(8), intent(inout) :: c(n, n)
    integer :: i, j, k
    do j = 1, n  ! LOOP
      do k = 1, n  ! LOOP
        do i = 1, n  ! LOOP
          c(i, j) = c(i, j) + a(i, k) * b(k, j)
        end do
      end do
    end do
  end subroutine

  subroutine relax(n, u, limit)
    integer, intent(in) :: n
    real(8), intent(inout) :: u(n, n)
    real(8), intent(in) :: limit
    real(8) :: change, new
    integer :: i, j
    change = huge(change)
    do while (change > limit)  ! LOOP
      change = 0
      do j = 2, n - 1  ! LOOP
        do i = 2, n - 1  ! LOOP
          new = (u(i - 1, j) + u(i + 1, j) + u(i, j - 1) + u(i, j + 1)) / 4
          change = max(change, abs(new - u(i, j)))
          u(i, j) = new
        end do
      end do
    end do
  end subroutine

  subroutine solve(n, a, b)
    integer, intent(in) :: n
    real(8), intent(inout) :: a(n, n), b(n)
    real(8) :: factor
    integer :: i, j, k
    do k = 1, n - 1  ! LOOP
      do i = k + 1, n  ! LOOP
        if (a(i, k) == 0) cycle
        factor = a(i, k) / a(k, k)
        do j = k, n  ! LOOP
          a(i, j) = a(i, j) - factor * a(k, j)
        end do
        b(i) = b(i) - factor * b(k)
      end do
    end do
    do i = n, 1, -1  ! LOOP
      do j = i + 1, n  ! LOOP
        b(i) = b(i) - a(i, j) * b(j)
      end do
      b(i) = b(i) / a(i, i)
    end do
  end subroutine

  function first_above(n, x, limit) result(i)
    integer, intent(in) :: n
    real, intent(in) :: x(n), limit
    integer :: i
    do i = 1, n  ! LOOP
      if (x(i) > limit) exit
    end do
  end function

  subroutine strided(n, step, x)
    integer, intent(in) :: n, step
    real, intent(inout) :: x(n)
    integer :: i
    do i = 1, n, step  ! LOOP
      x(i) = -x(i)
    end do
  end subroutine

  subroutine whole_arrays(x, y, total)
    real(8), intent(inout) :: x(:)
    real(8), intent(in) :: y(:)
    real(8), intent(out) :: total
    x = 2 * x + y  ! LOOP
    total = sum(x)  ! LOOP
  end subroutine

  subroutine concurrent(n, x)
    integer, intent(in) :: n
    real, intent(inout) :: x(n)
    integer :: i
    do concurrent (i = 1:n)  ! LOOP
      x(i) = x(i) * x(i) + 1
    end do
  end subroutine

  function has_pair(n, keys, wanted) result(found)
    integer, intent(in) :: n, keys(n), wanted
    logical :: found
    integer :: i, j
    found = .false.
    outer: do i = 1, n  ! LOOP
      do j = i + 1, n  ! LOOP
        if (keys(i) + keys(j) == wanted) then
          found = .true.
          exit outer
        end if
      end do
    end do outer
  end function

  subroutine sparse(n, starts, columns, values, x, y)
    integer, intent(in) :: n, starts(n + 1), columns(*)
    real(8), intent(in) :: values(*), x(n)
    real(8), intent(out) :: y(n)
    integer :: i, k
    do i = 1, n  ! LOOP
      y(i) = 0
      do k = starts(i), starts(i + 1) - 1  ! LOOP
        y(i) = y(i) + values(k) * x(columns(k))
      end do
    end do
  end subroutine

  subroutine classify(n, kinds, counts)
    integer, intent(in) :: n, kinds(n)
    integer, intent(inout) :: counts(3)
    integer :: i
    do i = 1, n  ! LOOP
      select case (kinds(i))
      case (1)
        counts(1) = counts(1) + 1
      case (2:5)
        counts(2) = counts(2) + 1
      case default
        counts(3) = counts(3) + 1
      end select
    end do
  end subroutine

  subroutine show(n, x)
    integer, intent(in) :: n
    real, intent(in) :: x(n)
    integer :: i
    do i = 1, n  ! LOOP
      print *, i, x(i)
    end do
  end subroutine
end module

subroutine old_style(n, x, y)
  integer :: n, i
  real :: x(n), y(n)
  do 10 i = 2, n  ! LOOP
    y(i) = y(i - 1) + x(i)
10 continue
end subroutine

function euclid(first, second) result(a)
  integer, intent(in) :: first, second
  integer :: a, b, rest
  a = first
  b = second
  do while (b /= 0)  ! LOOP
    rest = mod(a, b)
    a = b
    b = rest
  end do
end function

function integral(n, terms) result(total)
  integer, intent(in) :: n, terms
  real(8) :: total
  integer :: i
  total = 0
  do i = 1, n  ! LOOP
    total = total + series(dble(i) / n)
  end do
contains
  function series(x) result(y)
    real(8), intent(in) :: x
    real(8) :: y
    integer :: k
    y = 0
    do k = terms, 1, -1  ! LOOP
      y = y * x + 1d0 / k
    end do
  end function
end function

function blanks(text) result(count)
  character(*), intent(in) :: text
  integer :: count, i
  count = 0
  do i = 1, len(text)  ! LOOP
    if (text(i:i) == ' ') count = count + 1
  end do
end function

function bisect(low, high) result(middle)
  real(8), value :: low, high
  real(8) :: middle
  do  ! LOOP
    middle = (low + high) / 2
    if (high - low < 1d-9) exit
    if (middle * middle > 2) then
      high = middle
    else
      low = middle
    end if
  end do
end function

subroutine forces(n, x, f)
  integer, intent(in) :: n
  real(8), intent(in) :: x(n)
  real(8), intent(inout) :: f(n)
  real(8) :: pull
  integer :: i, j
  do i = 1, n - 1  ! LOOP
    do j = i + 1, n  ! LOOP
      pull = exp(-abs(x(i) - x(j)))
      f(i) = f(i) + pull
      f(j) = f(j) - pull
    end do
  end do
end subroutine
