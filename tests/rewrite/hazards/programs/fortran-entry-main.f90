program entries
  integer, parameter :: results(7) = [20, 117, 92, 81, 991, 3, 0]
  integer :: i, left, refused, transform
  refused = 0
  do i = 1, 70
    if (transform(mod(i, 7) + 1, 9) /= results(mod(i, 7) + 1)) error stop 'transform'
    call deposit(3)
    call withdraw(5, *10)
    cycle
10  refused = refused + 1
  end do
  call balance(left)
  if (left /= 0 .or. refused /= 28) error stop 'balance'
  print '(a)', 'ok'
end program
