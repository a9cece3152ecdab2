! Nests that jump, call or alias.
module hazards
  implicit none
  integer, parameter :: n = 7
  real :: a(0:n+1, 0:n+1), b(0:n+1, 0:n+1), state
  interface operator(.plus.)
    module procedure noisy_sum
  end interface
  interface operator(+)
    module procedure either
  end interface
  interface smooth
    module procedure by_generic_name
  end interface
contains
  real function noisy_sum(x, y)
    real, intent(in) :: x, y
    state = state * 3 + x
    noisy_sum = state + y
  end function noisy_sum

  logical function either(x, y)
    logical, intent(in) :: x, y
    state = state / 2 + 1
    either = x .or. y
  end function either

  real function counter()
    integer :: calls = 0
    calls = calls + 1
    counter = calls
  end function counter

  real function neighbour(k, l)
    integer, intent(in) :: k, l
    neighbour = a(k - 1, l + 1)
  end function neighbour

  subroutine early_exit()
    ! expect interchange: 'exit' may skip
    integer :: i, j
    do i = 1, n
      do j = 1, n
        if (b(i, j) > 0) exit
        a(i, j) = 1
      end do
    end do
  end subroutine early_exit

  subroutine next_row()
    ! expect interchange: 'cycle' may skip
    integer :: i, j
    rows: do i = 1, n
      do j = 1, n
        if (b(i, j) > 0) cycle rows
        a(i, j) = 1
      end do
    end do rows
  end subroutine next_row

  subroutine jump()
    ! expect interchange: 'go to' may skip
    integer :: i, j
    do i = 1, n
      do j = 1, n
        if (b(i, j) > 0) go to 9
        a(i, j) = 1
      end do
    end do
    9 continue
  end subroutine jump

  subroutine printing()
    ! expect interchange: the effects of 'print'
    integer :: i, j
    do i = 1, n
      do j = 1, n
        print *, a(i, j)
        b(i, j) = 0
      end do
    end do
  end subroutine printing

  subroutine unknown_call()
    ! expect interchange: 'random_number' has unknown effects
    integer :: i, j
    do i = 1, n
      do j = 1, n
        call random_number(a(i, j))
      end do
    end do
  end subroutine unknown_call

  subroutine saved_state()
    ! expect interchange: 'calls' carries a value
    integer :: i, j
    do i = 1, n
      do j = 1, n
        a(i, j) = counter()
      end do
    end do
  end subroutine saved_state

  subroutine hidden_read()
    ! expect interchange: reverse the dependence
    integer :: i, j
    do i = 1, n
      do j = 1, n
        a(i, j) = neighbour(i, j)
      end do
    end do
  end subroutine hidden_read

  subroutine own_operator()
    ! expect interchange: the operator .plus.
    integer :: i, j
    do i = 1, n
      do j = 1, n
        a(i, j) = b(i, j) .plus. 1.0
      end do
    end do
  end subroutine own_operator

  subroutine overloaded_operator()
    ! expect interchange: the operator +
    integer :: i, j
    do i = 1, n
      do j = 1, n
        if ((b(i, j) > 0) + .false.) a(i, j) = 1
      end do
    end do
  end subroutine overloaded_operator

  subroutine pointing(p, q)
    ! expect interchange: through a pointer
    real, pointer :: p(:, :), q(:, :)
    integer :: i, j
    do i = 1, n
      do j = 1, n
        p(i, j) = q(i - 1, j + 1)
      end do
    end do
  end subroutine pointing

  subroutine equivalent()
    ! expect interchange: by equivalence
    real :: x(0:8, 0:8), y(0:8, 0:8)
    equivalence (x, y)
    integer :: i, j
    do i = 1, n
      do j = 1, n
        x(i, j) = y(i - 1, j + 1)
      end do
    end do
  end subroutine equivalent

  subroutine associated()
    ! expect interchange: through 'associate'
    integer :: i, j
    associate (x => a)
    do i = 1, n
      do j = 1, n
        x(i, j) = a(i - 1, j + 1)
      end do
    end do
    end associate
  end subroutine associated

  subroutine passed_twice(x, y)
    ! expect interchange: through the call at
    real :: x(0:n+1, 0:n+1), y(0:n+1, 0:n+1)
    integer :: i, j
    do i = 1, n
      do j = 1, n
        x(i, j) = y(i - 1, j + 1)
      end do
    end do
  end subroutine passed_twice

  subroutine passed_and_shared(x)
    ! expect interchange: through the call at
    real :: x(0:n+1, 0:n+1)
    integer :: i, j
    do i = 1, n
      do j = 1, n
        x(i, j) = a(i - 1, j + 1)
      end do
    end do
  end subroutine passed_and_shared

  subroutine threaded()
    ! expect interchange: a directive governs
    integer :: i, j
    !$omp do schedule(static)
    do i = 1, n
      do j = 1, n
        a(i, j) = 1
      end do
    end do
  end subroutine threaded

  subroutine threads_in_a_row()
    ! expect interchange: several threads
    integer :: i, j
    !$omp parallel do
    do i = 1, n
      do j = 1, n
        a(i, j) = a(i, j - 1)
      end do
    end do
  end subroutine threads_in_a_row

  subroutine threads_with_copies()
    ! expect interchange: several threads
    real :: row(n)
    integer :: i, j
    !$omp parallel do private(row)
    do i = 1, n
      do j = 1, n
        row(j) = b(i, j)
        a(i, j) = row(j)
      end do
    end do
  end subroutine threads_with_copies

  subroutine threads_that_remember()
    ! expect interchange: a directive governs
    integer :: i, j
    !$omp parallel do firstprivate(state)
    do i = 1, n
      do j = 1, n
        a(i, j) = state
      end do
    end do
  end subroutine threads_that_remember

  subroutine same_part()
    ! expect interchange: through 'associate'
    type cells
      real :: u(0:n+1, 0:n+1)
    end type cells
    type(cells) :: g(2)
    integer :: i, j
    associate (first => g(1))
    associate (u => first%u, v => g(int(state))%u)
    do i = 1, n
      do j = 1, n
        u(i, j) = v(i - 1, j + 1)
      end do
    end do
    end associate
    end associate
  end subroutine same_part

  subroutine changing_unseen()
    ! expect interchange: volatile
    integer, volatile :: flag
    integer :: i, j
    do i = 1, n
      do j = 1, n
        a(i, j) = flag
      end do
    end do
  end subroutine changing_unseen

  subroutine by_generic_name(x, y)
    ! expect interchange: through the call at
    real :: x(0:, 0:), y(0:, 0:)
    integer :: i, j
    do i = 1, n
      do j = 1, n
        x(i, j) = y(i - 1, j + 1)
      end do
    end do
  end subroutine by_generic_name

  subroutine imperfect()
    ! expect interchange: not perfectly nested
    integer :: i, j
    do i = 1, n
      state = 0
      do j = 1, n
        a(i, j) = state + b(i, j)
      end do
    end do
  end subroutine imperfect

  subroutine hand_on(x, y)
    real :: x(0:n+1, 0:n+1), y(0:n+1, 0:n+1)
    call passed_twice(y=y, x=x)
  end subroutine hand_on
end module hazards

program declined
  use hazards
  call hand_on(b, b)
  call smooth(b, b)
  call passed_and_shared(a)
end program declined
