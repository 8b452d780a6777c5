subroutine deposit(amount)
  integer :: amount
  integer, save :: total = 0
  total = total + amount
  return
entry withdraw(amount, *)
  if (amount > total) return 1
  total = total - amount
  return
entry balance(amount)
  amount = total
end subroutine

integer function transform(which, x)
  integer :: which, x
  go to (10, 20, 30, 40, 50, 60), which
  transform = 0
  return
10 transform = x + 11
  return
20 transform = x * 13
  return
30 transform = ieor(x, 85)
  return
40 transform = x * x
  return
50 transform = 1000 - x
  return
60 transform = x / 3
end function
