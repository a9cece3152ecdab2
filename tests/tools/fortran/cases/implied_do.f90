! Loops of writes. Each that is accepted runs with several lengths, zero among them.
module writes
  implicit none
  real :: x(5) = [1.5, -2.25, 3.125, 0.001, 7.0]
  integer :: raw, calls = 0
contains
  subroutine one_value(n)
    ! expect implied_do: accepted
    integer :: n, i
    do i = 1, n
      write(*, '(f8.3)') x(i)
    end do
  end subroutine one_value

  subroutine nest(n)
    ! expect implied_do: accepted
    integer :: n, i, j
    do j = 3, 1, -1 ! rows
      do i = 1, n
        ! one line for each cell
        write(6, '(2i3, es12.4, " it''s")') i, j, & ! the place
          x(i) * j
      end do
    end do
  end subroutine nest

  subroutine groups(n)
    ! expect implied_do: accepted
    integer :: n, i
    do i = 1, n
      print '("i=", i2, 2(1x, f6.2), ";")', i, x(i), -x(i)
    end do
  end subroutine groups

  subroutine labelled_format(n)
    ! expect implied_do: accepted
    integer :: n, i
    do i = 1, n
      write(*, 100) i, cmplx(x(i), 1)
    end do
    100 format(1p, i4, / 2(e12.3, 2x))
  end subroutine labelled_format

  subroutine named_format(n)
    ! expect implied_do: accepted
    integer :: n, i, j
    character(len=*), parameter :: form = '(a, tr3, i0, 5f7.2, 3x)'
    do i = 1, n
      write(unit=*, fmt=form) 'row', i, (x(i) + j, j = 1, 2), x(1:3)
    end do
  end subroutine named_format

  subroutine one_line(n)
    ! expect implied_do: accepted
    integer :: n, i
    do i = 1, n
      write(*, '(" <", f5.2, ">")', advance='no') x(i)
    end do
    write(*, *)
  end subroutine one_line

  subroutine any_step(n)
    ! expect implied_do: accepted
    integer :: n, i
    do i = 2, 5, n - 2
      write(*, '(i0)') i
    end do
  end subroutine any_step

  subroutine triangle(n)
    ! expect implied_do: accepted
    integer :: n, i, j
    do j = 0, n
      do i = 1, j
        write(*, '(2i2)') i, j
      end do
    end do
  end subroutine triangle

  subroutine two_files(n)
    ! expect implied_do: accepted
    integer :: n, i
    do i = 1, n
      write(n + 20, '(f6.2)') x(i)
      write(n + 30, '(i2)') i
    end do
  end subroutine two_files

  subroutine bytes(n)
    ! expect implied_do: accepted
    integer :: n, i
    open(12, file='bytes.out', access='STREAM', position='append')
    do i = 1, n
      write(12) x(i), i, x(1:i)
    end do
    close(12)
  end subroutine bytes

  subroutine bytes_of_a_caller(n)
    ! expect implied_do: accepted
    integer :: n, i
    do i = 1, n
      write(raw) half(x(i))
    end do
  end subroutine bytes_of_a_caller

  subroutine wide(n)
    ! expect implied_do: accepted
    integer :: n, i
    do i = 1, n
      write(*, '(3f9.3, a)') x(i) + x(i) * x(i) + x(i) * x(i) * x(i), x(i) - x(i) * x(i), half(half(x(i))), 'a rather long remark!'
    end do
  end subroutine wide

  subroutine shares(n)
    ! expect implied_do: accepted
    integer :: n, i, j
    do j = 1, n
      do i = 1, 5 / n
        write(*, '(2i2)') i, j
      end do
    end do
  end subroutine shares

  subroutine columns_if_given(n, columns)
    ! expect implied_do: accepted
    integer :: n, i, j
    integer, optional :: columns
    do j = 1, n
      do i = 1, columns
        write(*, '(2i2)') i, j
      end do
    end do
  end subroutine columns_if_given

  subroutine list_directed(n)
    ! expect implied_do: list-directed
    integer :: n, i
    do i = 1, n
      write(*, *) x(i)
    end do
  end subroutine list_directed

  subroutine records(n)
    ! expect implied_do: markers
    integer :: n, i
    open(13, file='records.out', form='unformatted')
    do i = 1, n
      write(13) x(i)
    end do
  end subroutine records

  subroutine maybe_stream(n)
    ! expect implied_do: markers
    integer :: n, i
    if (n > 2) open(14, file='maybe.out', access='stream')
    do i = 1, n
      write(14) x(i)
    end do
  end subroutine maybe_stream

  subroutine opened_again(n)
    ! expect implied_do: markers
    integer :: n, i
    open(15, file='again.out', access='stream')
    call reopen()
    do i = 1, n
      write(15) x(i)
    end do
  end subroutine opened_again

  subroutine roomy_format(n)
    ! expect implied_do: takes 10 values
    integer :: n, i
    do i = 1, n
      write(*, '(10f8.3)') x(i)
    end do
  end subroutine roomy_format

  subroutine rows_of_any_length(n)
    ! expect implied_do: unknown number
    integer :: n, i
    do i = 1, n
      write(*, '(3f8.3)') x(1:i)
    end do
  end subroutine rows_of_any_length

  subroutine late_scale(n)
    ! expect implied_do: scale factor
    integer :: n, i
    do i = 1, n
      write(*, '(f8.3, 1p, e12.3)') x(i), x(i)
    end do
  end subroutine late_scale

  subroutine colon(n)
    ! expect implied_do: where the list ends
    integer :: n, i
    do i = 1, n
      write(*, '(i2, :, ",")') i
    end do
  end subroutine colon

  subroutine computed_format(n)
    ! expect implied_do: not known before
    integer :: n, i
    character(len=9) :: form
    write(form, '(a, i0, a)') '(i', n + 1, ')'
    do i = 1, n
      write(*, form) i
    end do
  end subroutine computed_format

  subroutine tabs_in_one_line(n)
    ! expect implied_do: has tabs
    integer :: n, i
    do i = 1, n
      write(*, '(t3, i1)', advance='no') i
    end do
  end subroutine tabs_in_one_line

  subroutine checked(n)
    ! expect implied_do: iostat=
    integer :: n, i
    integer :: status
    do i = 1, n
      write(*, '(i2)', iostat=status) i
    end do
  end subroutine checked

  subroutine direct(n)
    ! expect implied_do: rec=
    integer :: n, i
    do i = 1, n
      write(16, rec=i) x(i)
    end do
  end subroutine direct

  subroutine unit_moves(n)
    ! expect implied_do: depends on 'i'
    integer :: n, i
    do i = 1, n
      write(40 + i, '(i2)') i
    end do
  end subroutine unit_moves

  subroutine counter_used(n)
    ! expect implied_do: used after the loop
    integer :: n, i
    do i = 1, n
      write(*, '(i2)') i
    end do
    print *, i
  end subroutine counter_used

  subroutine more_than_writing(n)
    ! expect implied_do: more than write
    integer :: n, i
    do i = 1, n
      x(i) = 2 * x(i)
      write(*, '(f8.3)') x(i)
    end do
  end subroutine more_than_writing

  subroutine taking_turns(n)
    ! expect implied_do: take turns
    integer :: n, i
    do i = 1, n
      write(*, '(i2)') i
      write(6, '(f8.3)') x(i)
    end do
  end subroutine taking_turns

  subroutine counting_item(n)
    ! expect implied_do: changes 'calls'
    integer :: n, i
    do i = 1, n
      write(*, '(i2)') counted()
    end do
  end subroutine counting_item

  real function half(y)
    real, intent(in) :: y
    half = y / 2
  end function half

  integer function counted()
    calls = calls + 1
    counted = calls
  end function counted

  subroutine reopen()
    close(15)
  end subroutine reopen
end module writes

program written
  use writes
  integer :: k, lengths(3) = [5, 0, 1]
  open(newunit=raw, file='raw.out', access='stream', form='unformatted')
  do k = 1, 3
    call one_value(lengths(k))
    call nest(lengths(k))
    call groups(lengths(k))
    call labelled_format(lengths(k))
    call named_format(lengths(k))
    call one_line(lengths(k))
    call any_step(lengths(k))
    call triangle(lengths(k))
    call two_files(lengths(k))
    call bytes(lengths(k))
    call bytes_of_a_caller(lengths(k))
    call wide(lengths(k))
    call shares(lengths(k))
    call columns_if_given(lengths(k), 2)
  end do
  call columns_if_given(0)
end program written
