! Three quarters of the time in heavy and one in light, as in split.c.
module kernels
  implicit none
contains
  subroutine heavy(x, parts, steps)
    real(8), intent(inout) :: x
    integer, intent(in) :: parts, steps
    integer :: part, i
    do part = 1, parts  ! outer
      do i = 1, steps; x = x * 0.5d0 + 1; end do  ! heavy
      x = x + part
    end do
  end subroutine

  subroutine light(x, steps)
    real(8), intent(inout) :: x
    integer, intent(in) :: steps
    integer :: i
    do i = 1, steps; x = x * 0.5d0 + 1; end do  ! light
  end subroutine
end module

program split
  use kernels
  implicit none
  real(8) :: x, chance
  integer :: round, steps
  x = 1
  do round = 1, 1500  ! rounds
    call random_number(chance)
    steps = 10000 + int(20000 * chance)
    call heavy(x, 3 + command_argument_count(), steps)
    call light(x, steps)
  end do
  print *, x
end program
