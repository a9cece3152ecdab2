! Nests whose dependences or bounds forbid an interchange.
module dependent
  implicit none
  integer, parameter :: n = 7
  real :: a(0:n+1, 0:n+1), b(0:n+1, 0:n+1)
  integer :: i, j, place(n, n)
contains
  subroutine skewed()
    ! expect interchange: reverse the dependence
    integer :: i, j
    do i = 1, n
      do j = 1, n
        a(i, j) = a(i - 1, j + 1) + 1
      end do
    end do
  end subroutine skewed

  subroutine skewed_backwards()
    ! expect interchange: reverse the dependence
    integer :: i, j
    do i = n, 1, -1
      do j = 1, n
        a(i, j) = a(i + 1, j + 1) + 1
      end do
    end do
  end subroutine skewed_backwards

  subroutine unknown_step(step)
    ! expect interchange: reverse the dependence
    integer :: step
    integer :: i, j
    do i = 4, 4 + 2 * step, step
      do j = 1, n
        a(i, j) = a(i - 1, j - 1) + 1
      end do
    end do
  end subroutine unknown_step

  subroutine unknown_offset(k)
    ! expect interchange: reverse the dependence
    integer :: k
    integer :: i, j
    do i = 1, n
      do j = 1, n
        a(i, j) = a(i - 1, j + k) + 1
      end do
    end do
  end subroutine unknown_offset

  subroutine mirrored()
    ! expect interchange: reverse the dependence
    integer :: i, j
    do i = 1, n
      do j = 1, n
        a(i, j) = a(j, i) + 1
      end do
    end do
  end subroutine mirrored

  subroutine scattered()
    ! expect interchange: reverse the dependence
    integer :: i, j
    do i = 1, n
      do j = 1, n
        a(place(i, j), 1) = b(i, j) + b(i, j + 1)
      end do
    end do
  end subroutine scattered

  subroutine diagonal()
    ! expect interchange: reverse the dependence
    integer :: i, j
    do i = 1, n
      do j = 1, n
        a((i + j) / 2, 1) = b(i, j) + b(i, j + 1)
      end do
    end do
  end subroutine diagonal

  subroutine real_sum()
    ! expect interchange: rounding
    real :: total
    integer :: i, j
    total = 0
    do i = 1, n
      do j = 1, n
        total = total + a(i, j)
      end do
    end do
    print *, total
  end subroutine real_sum

  subroutine truncating_sum()
    ! expect interchange: carries a value
    integer :: total
    integer :: i, j
    total = 0
    do i = 1, n
      do j = 1, n
        total = total + a(i, j)
      end do
    end do
    print *, total
  end subroutine truncating_sum

  subroutine running_index()
    ! expect interchange: carries a value
    integer :: k
    integer :: i, j
    k = 0
    do i = 1, n
      do j = 1, n
        k = k + 1
        a(i, j) = k
      end do
    end do
  end subroutine running_index

  subroutine stale_temporary()
    ! expect interchange: carries a value
    real :: t
    integer :: i, j
    t = 0
    do i = 1, n
      do j = 1, n
        if (b(i, j) > 0) t = b(i, j)
        a(i, j) = t
      end do
    end do
  end subroutine stale_temporary

  subroutine last_found()
    ! expect interchange: not every iteration sets it
    integer :: found
    integer :: i, j
    found = 0
    do i = 1, n
      do j = 1, n
        if (b(i, j) > 0) found = j
        a(i, j) = 0
      end do
    end do
    print *, found
  end subroutine last_found

  subroutine triangular()
    ! expect interchange: depend on 'i'
    integer :: i, j
    do i = 1, n
      do j = 1, i
        a(i, j) = 1
      end do
    end do
  end subroutine triangular

  subroutine shrinking()
    ! expect interchange: changes in the nest
    integer :: last
    integer :: i, j
    last = n
    do i = 1, n
      do j = 1, last
        a(i, j) = 1
        last = 3
      end do
    end do
  end subroutine shrinking

  subroutine counter_after_empty(rows)
    ! expect interchange: if a loop is empty
    integer :: rows
    integer :: i, j
    j = -1
    do i = 1, rows
      do j = 1, n
        a(i, j) = 1
      end do
    end do
    print *, j
  end subroutine counter_after_empty

  subroutine module_counter(rows)
    ! expect interchange: if a loop is empty
    integer :: rows
    do i = 1, rows
      do j = 1, n
        a(i, j) = 1
      end do
    end do
  end subroutine module_counter

  subroutine associated_value()
    ! expect interchange: reverse the dependence
    integer :: i, j
    do i = 1, n
      do j = 1, n
        associate (up => j + 1)
          a(i, up - 1) = a(i - 1, up) + b(i, j)
        end associate
      end do
    end do
  end subroutine associated_value

  subroutine associated_element()
    ! expect interchange: reverse the dependence
    integer :: i, j
    do i = 1, n
      do j = 1, n
        associate (at => place(i, j))
          a(i, at) = a(i - 1, at + 1)
        end associate
      end do
    end do
  end subroutine associated_element

  subroutine stale_offset()
    ! expect interchange: reverse the dependence
    integer :: k, shift
    integer :: i, j
    do i = 1, n
      do j = 1, n
        shift = 1
        k = j + shift
        shift = 0
        a(i, j) = a(i - 1, k - shift)
      end do
    end do
  end subroutine stale_offset

  subroutine flat_overlap()
    ! expect interchange: reverse the dependence
    real :: x(99)
    integer :: i, j
    do i = n, 1, -1
      do j = 1, n
        x(i + (n - 1) * j) = i
      end do
    end do
  end subroutine flat_overlap

  subroutine own_bound_changes()
    ! expect interchange: changes in the nest
    type cells
      integer :: last
      real :: u(n, n)
    end type cells
    type(cells) :: g
    integer :: i, j
    do i = 1, n
      do j = 1, g%last
        g%u(i, j) = 1
        g%last = 2
      end do
    end do
  end subroutine own_bound_changes

  subroutine absent_bound(rows, columns)
    ! expect interchange: 'columns' may not exist
    integer :: rows
    integer, optional :: columns
    integer :: i, j
    do i = 1, rows
      do j = 1, columns
        a(i, j) = 1
      end do
    end do
  end subroutine absent_bound

  subroutine unallocated_bound(rows, last)
    ! expect interchange: 'last' may not exist
    integer :: rows
    integer, allocatable :: last(:)
    integer :: i, j
    do i = 1, rows
      do j = 1, last(2)
        a(i, j) = 1
      end do
    end do
  end subroutine unallocated_bound

  subroutine empty_division(rows)
    ! expect interchange: divide by zero
    integer :: rows
    integer :: i, j
    do i = 1, rows
      do j = 1, n / rows
        a(i, j) = 1
      end do
    end do
  end subroutine empty_division
end module dependent

program declined
  use dependent
  call module_counter(0)
  print *, j
end program declined
