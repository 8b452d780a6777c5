subroutine smooth(rounds)
  integer, intent(in) :: rounds
  real(8), volatile, save :: field(2000) = 1
  integer :: round, i
  do round = 1, rounds
    do i = 2, 2000
      field(i) = (field(i - 1) + field(i)) / 2
    end do
  end do
end subroutine
