module rod
  implicit none
  integer :: steps = 0
contains
  subroutine relax(heat, n, boost)
    integer, intent(in) :: n, boost
    real, intent(inout) :: heat(n)
    integer :: i
    do i = 2, n - 1
      heat(i) = (heat(i - 1) + heat(i + 1)) / 2
    end do
    if (boost > 0) then
      print *, 'boost', heat(2)  ! rare
    end if
    steps = steps + 1
  end subroutine
end module

program main
  use rod
  implicit none
  real, allocatable :: heat(:)
  integer :: round
  allocate(heat(5))
  heat = [8., 0., 0., 0., 16.]
  do round = 1, 10
    call relax(heat, size(heat), command_argument_count())
  end do
  print *, heat, steps
end program
