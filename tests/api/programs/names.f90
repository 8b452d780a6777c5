module heat_flow
contains
  subroutine Relax(x)
    x = x / 2
  end subroutine
end module

subroutine external_step(x)
  x = x + 1
end subroutine

program rod
  use heat_flow
  x = 1
  call relax(x)
  call external_step(x)
  call report()
contains
  subroutine report()
    print *, x
  end subroutine
end program
