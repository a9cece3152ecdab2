! Nests that may be interchanged. A line `! expect KIND: TEXT` says what becomes of the routine that it stands in.
module grid
  implicit none
  integer, parameter :: dp = kind(1.0d0), n = 7, m = 5
  real(dp) :: a(0:n+1, 0:m+1), b(0:n+1, 0:m+1)
  integer :: shared_i, shared_j
  type field
    real(dp), allocatable :: old(:, :), new(:, :)
  end type field
  type block_of_cells
    integer :: rows = n, columns = m
    real(dp) :: u(0:n+1, 0:m+1) = 1, v(0:n+1, 0:m+1) = 2
  end type block_of_cells
contains
  subroutine show()
    integer :: i, j
    print '(9es24.16)', a, b
    do j = 0, m + 1
      do i = 0, n + 1
        a(i, j) = sin(i + 10.0_dp * j)
        b(i, j) = cos(3.0_dp * i - j)
      end do
    end do
  end subroutine show

  pure real(dp) function blend(x, y)
    real(dp), intent(in) :: x, y
    blend = 0.25_dp * x + sqrt(abs(y))
  end function blend

  subroutine twice(x)
    real(dp), intent(inout) :: x
    x = 2 * x
  end subroutine twice
end module grid

module nests
  use grid
  implicit none
contains
  subroutine plain()
    ! expect interchange: accepted
    integer :: i, j
    do i = 1, n
      do j = 1, m
        a(i, j) = a(i, j) + b(i - 1, j) * b(i, j + 1)
      end do
    end do
  end subroutine plain

  SUBROUTINE SHOUTING()
    ! expect interchange: accepted
    INTEGER I, J
    ROWS: DO I=1,N
      COLUMNS: DO J=1,M
        IF (B(I,J) .LT. 0.D0) CYCLE COLUMNS
        A(I,J) = 1.D0/(2.+B(I,J))
      ENDDO COLUMNS
    ENDDO ROWS
  END SUBROUTINE

  subroutine labelled()
    ! expect interchange: accepted
    integer :: i, j
    do 20 i = 1, n
      do 10, j = 1, m
        a(i, j) = -b(i, j)
10    continue
20  continue
    do 30 i = 1, n
    do 30 j = 1, m
30  b(i, j) = a(i, j) + 1
  end subroutine labelled

  subroutine cramped(rows, columns)
    ! expect interchange: accepted
    integer, intent(in) :: rows, columns
    integer :: i, j
    do i = 1, rows; do j = 1, & ! the columns
      ! all of them
      & colu&
      &mns; a(i, j) = i * j; end do; end do
  end subroutine cramped

  subroutine gauss_seidel()
    ! expect interchange: accepted
    integer :: i, j
    do i = 1, n
      do j = 1, m
        a(i, j) = (a(i - 1, j) + a(i + 1, j) + a(i, j - 1) + a(i, j + 1) + a(i - 1, j - 1)) / 5
      end do
    end do
  end subroutine gauss_seidel

  subroutine backwards()
    ! expect interchange: accepted
    integer :: i, j
    do i = n, 1, -1
      do j = 1, m
        a(i, j) = a(i + 1, j - 1) + 1
      end do
    end do
  end subroutine backwards

  subroutine every_other()
    ! expect interchange: accepted
    integer :: i, j
    do i = 1, n, 2
      do j = 1, m
        a(i, j) = a(i - 1, j + 1) / 3
      end do
    end do
  end subroutine every_other

  subroutine temporaries()
    ! expect interchange: accepted
    integer :: i, j, next
    real(dp) :: t, u, pair(2)
    do i = 1, n
      do j = 1, m
        t = b(i, j)**2
        next = i + 1
        pair = [t, -t]
        if (t > 0.5_dp) then
          u = t / 2
          pair(1) = u
        end if
        a(next, j) = pair(1) * a(next, j) + pair(2)
      end do
    end do
    print *, t, i, j
  end subroutine temporaries

  subroutine product_of_matrices()
    ! expect interchange: accepted
    real(dp) :: c(n, n)
    integer :: i, j, k
    c = 0
    do i = 1, n
      do j = 1, n
        do k = 1, m
          c(i, j) = c(i, j) + a(i, k) * b(j, k)
        end do
      end do
    end do
    print '(7es24.16)', c
  end subroutine product_of_matrices

  subroutine row_sums()
    ! expect interchange: accepted
    real(dp) :: sums(n)
    integer :: i, j, positive, widest
    sums = 0
    positive = 0
    widest = 0
    do i = 1, n
      do j = 1, m
        sums(i) = sums(i) + a(i, j)
        if (a(i, j) > 0) positive = positive + 1
        widest = max(widest, nint(100 * b(i, j)))
      end do
    end do
    print *, sums, positive, widest
  end subroutine row_sums

  subroutine known_calls()
    ! expect interchange: accepted
    do shared_i = 1, n
      do shared_j = 1, m
        a(shared_i, shared_j) = blend(a(shared_i, shared_j), b(shared_i, shared_j))
        call twice(b(shared_i, shared_j))
      end do
    end do
  end subroutine known_calls

  subroutine assumed_shape(x, y)
    ! expect interchange: accepted
    real(dp), intent(inout) :: x(:, :)
    real(dp), intent(in) :: y(:, :)
    integer :: i, j
    do i = 2, size(x, 1) - 1
      do j = lbound(x, 2) + 1, ubound(x, dim=2) - 1
        select case (mod(i + j, 2))
        case (0)
          x(i, j) = y(i + 1, j - 1)
        case default
          x(i, j) = -x(i, j)
        end select
      end do
    end do
  end subroutine assumed_shape

  subroutine flat(x, rows, columns)
    ! expect interchange: accepted
    integer :: rows, columns, i, j
    real(dp) :: x(*)
    do i = 1, rows
      do j = 1, columns
        x(i + (j - 1) * rows) = x(i + (j - 1) * rows) * i + j
      end do
    end do
  end subroutine flat

  subroutine components()
    ! expect interchange: accepted
    type(field) :: u
    integer :: i, j
    allocate(u%old, u%new, source=a)
    do i = 1, n
      do j = 1, m
        u%new(i, j) = u%old(i - 1, j + 1) - u%old(i + 1, j - 1)
      end do
    end do
    a = u%new
  end subroutine components

  subroutine within_threads()
    ! expect interchange: accepted
    real(dp) :: c(n, m, 3)
    integer :: i, j, k
    !$omp parallel do private(i, j)
    do k = 1, 3
      do i = 1, n
        do j = 1, m
          c(i, j, k) = k * a(i, j)
        end do
      end do
    end do
    print *, c
  end subroutine within_threads

  subroutine own_bounds()
    ! expect interchange: accepted
    type(block_of_cells) :: g
    integer :: i, j
    do i = 1, g%rows
      do j = 1, g%columns
        g%u(i, j) = g%v(i - 1, j + 1) * i + j
      end do
    end do
    a = g%u
  end subroutine own_bounds

  subroutine associated_parts()
    ! expect interchange: accepted
    type(block_of_cells) :: g
    integer :: i, j
    associate (u => g%u, v => g%v, rows => g%rows)
    do i = 1, rows
      do j = 1, m
        u(i, j) = v(i - 1, j + 1) * i + j
      end do
    end do
    end associate
    a = g%u
  end subroutine associated_parts

  subroutine flat_in_three(x, rows, columns)
    ! expect interchange: accepted
    real(dp) :: x(*)
    integer :: rows, columns, i, j, k
    do i = rows, 1, -1
      do j = 1, columns
        do k = 0, 2
          x(i + rows * (j - 1) + rows * columns * k) = i + 10 * j + 100 * k
        end do
      end do
    end do
  end subroutine flat_in_three

  subroutine named()
    ! expect interchange: accepted
    integer :: i, j
    rows: do i = 1, n
      cols: do j = 1, m
        if (b(i, j) < 0) cycle cols
        a(i, j) = 0
      end do cols
    end do rows
  end subroutine named

  subroutine by_threads()
    ! expect interchange: accepted
    real(dp) :: t
    integer :: i, j
    !$omp parallel do default(none) private(j, t) &
    !$omp   shared(a, b) num_threads(2)
    do i = 1, n
      do j = 1, m
        t = b(i - 1, j + 1)
        a(i, j) = t * t
      end do
    end do
  end subroutine by_threads

  subroutine collapsed()
    ! expect interchange: accepted
    integer :: total
    integer :: i, j
    total = 0
    !$omp parallel do collapse(2) reduction(+:total) num_threads(2)
    do i = 1, n
      do j = 1, m
        if (b(i, j) > 0) total = total + 1
      end do
    end do
    print *, total
  end subroutine collapsed

  subroutine after_conditional_code()
    ! expect interchange: accepted
    integer :: i, j
    !$ shared_i = 0
    do i = 1, n
      do j = 1, m
        a(i, j) = b(i, j)
      end do
    end do
  end subroutine after_conditional_code

  subroutine within_triangle()
    ! expect interchange: accepted
    integer :: i, j, k
    do k = 1, m - 1
      do i = k + 1, n
        do j = k + 1, m
          a(i, j) = a(i, j) - b(i, k) * b(k, j)
        end do
      end do
    end do
  end subroutine within_triangle
end module nests

subroutine old_style(x, n, m)
  ! expect interchange: accepted
  implicit double precision (a-h, o-z)
  dimension x(n, m)
  common /scales/ half
  half = 0.5d0
  do i = 1, n
    do j = 1, m
      do = x(i, j)
      x(i, j) = half * do
    end do
  end do
  j = 3
  print *, j
end

program accepted
  use nests
  call show()
  call plain(); call show()
  call shouting(); call show()
  call labelled(); call show()
  call cramped(n, m); call cramped(0, 2); call show()
  call gauss_seidel(); call show()
  call backwards(); call show()
  call every_other(); call show()
  call temporaries(); call show()
  call product_of_matrices()
  call row_sums()
  call known_calls(); call show()
  call assumed_shape(a, b); call show()
  call flat(a, n + 2, m); call show()
  call components(); call show()
  call within_threads()
  call own_bounds(); call show()
  call associated_parts(); call show()
  call flat_in_three(a, 4, m); call show()
  call named(); call show()
  call by_threads(); call show()
  call collapsed()
  call after_conditional_code(); call show()
  call within_triangle(); call show()
  call old_style(a, n + 2, m); call show()
end program accepted
