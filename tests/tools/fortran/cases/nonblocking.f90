! Blocking calls between two ranks.
module messages
  use mpi
  implicit none
  integer :: rank, other, ierr, status(MPI_STATUS_SIZE)
  integer :: in(4) = 0, out(4), u(4, 0:4)
contains
  subroutine work()
    u(:, 2) = u(:, 2) + 1
  end subroutine work

  subroutine show()
    write(50 + rank, *) in, out, u
    out = out + [1, 2, 3, 4]
  end subroutine show

  subroutine by_turns()
    ! expect nonblocking: accepted
    if (rank == 0) then
      call MPI_Send(out, 4, MPI_INTEGER, other, 1, MPI_COMM_WORLD, ierr)
      call MPI_Recv(in, 4, MPI_INTEGER, other, 1, MPI_COMM_WORLD, status, ierr)
    else
      call MPI_Recv(in, 4, MPI_INTEGER, other, 1, MPI_COMM_WORLD, status, ierr)
      call MPI_Send(out, 4, MPI_INTEGER, other, 1, MPI_COMM_WORLD, ierr)
    end if
    call work()
    out = in + 1
  end subroutine by_turns

  subroutine halo_columns()
    ! expect nonblocking: accepted
    if (rank == 0) then
      call MPI_Send(u(1, 1), 4, MPI_INTEGER, other, 1, MPI_COMM_WORLD, ierr)
      call MPI_Recv(u(1, 0), 4, MPI_INTEGER, other, 1, MPI_COMM_WORLD, status, ierr)
    else
      call MPI_Recv(u(1, 0), 4, MPI_INTEGER, other, 1, MPI_COMM_WORLD, status, ierr)
      call MPI_Send(u(1, 1), 4, MPI_INTEGER, other, 1, MPI_COMM_WORLD, ierr)
    end if
    if (rank == 0) then
      call MPI_Send(u(:, 3), 4, MPI_INTEGER, other, 2, MPI_COMM_WORLD, ierr)
      call MPI_Recv(u(:, 4), 4, MPI_INTEGER, other, 2, MPI_COMM_WORLD, status, ierr)
    else
      call MPI_Recv(u(:, 4), 4, MPI_INTEGER, other, 2, MPI_COMM_WORLD, status, ierr)
      call MPI_Send(u(:, 3), 4, MPI_INTEGER, other, 2, MPI_COMM_WORLD, ierr)
    end if
    u(2, 2) = 5
    u(:, 2) = u(:, 0) + u(:, 4)
  end subroutine halo_columns

  subroutine one_liners()
    ! expect nonblocking: accepted
    integer :: local(4), k
    if (rank == 0) call MPI_Ssend(out, 4, MPI_INTEGER, other, 1, MPI_COMM_WORLD, ierr)
    if (rank == 1) call MPI_Recv(local, 4, MPI_INTEGER, other, 1, MPI_COMM_WORLD, status, ierr)
    do k = 1, 4
      if (k == 3) cycle
      u(k, 2) = k
    end do
    if (rank == 1) in = local
    out = 0
  end subroutine one_liners

  subroutine both_ways()
    ! expect nonblocking: accepted
    !$ use omp_lib
    call MPI_Sendrecv(out, 4, MPI_INTEGER, other, 1, & ! there
                      in, 4, MPI_INTEGER, other, 1, MPI_COMM_WORLD, MPI_STATUS_IGNORE, ierr); call work()
    if (rank > 5) return
    out = out + in
  end subroutine both_ways

  subroutine status_read()
    ! expect nonblocking: accepted
    integer :: mine(MPI_STATUS_SIZE)
    if (rank == 0) then
      call MPI_Send(out, 4, MPI_INTEGER, other, 7, MPI_COMM_WORLD, ierr)
      call MPI_Recv(in, 4, MPI_INTEGER, other, MPI_ANY_TAG, MPI_COMM_WORLD, mine, ierr)
    else
      call MPI_Recv(in, 4, MPI_INTEGER, other, MPI_ANY_TAG, MPI_COMM_WORLD, mine, ierr)
      call MPI_Send(out, 4, MPI_INTEGER, other, 7, MPI_COMM_WORLD, ierr)
    end if
    call work()
    in(1) = mine(MPI_TAG)
  end subroutine status_read

  subroutine in_a_loop()
    ! expect nonblocking: accepted
    integer :: k
    integer, save :: value = 3
    do k = 1, 3
      if (rank == 0) call MPI_Send(value, 1, MPI_INTEGER, other, 1, MPI_COMM_WORLD, ierr)
      if (rank == 1) call MPI_Recv(value, 1, MPI_INTEGER, other, 1, MPI_COMM_WORLD, status, ierr)
      call work()
      value = value * 2 + k
    end do
    in(2) = value
  end subroutine in_a_loop

  subroutine used_at_once()
    ! expect nonblocking: needs 'in'
    call MPI_Recv(in, 4, MPI_INTEGER, other, 1, MPI_COMM_WORLD, status, ierr)
    out = in
  end subroutine used_at_once

  subroutine overwritten()
    ! expect nonblocking: may change 'out'
    call MPI_Send(out, 4, MPI_INTEGER, other, 1, MPI_COMM_WORLD, ierr)
    out(2) = 0
  end subroutine overwritten

  subroutine changed_by_a_call()
    ! expect nonblocking: may change 'u'
    call MPI_Send(u(:, 2), 4, MPI_INTEGER, other, 1, MPI_COMM_WORLD, ierr)
    call work()
  end subroutine changed_by_a_call

  subroutine overlapping()
    ! expect nonblocking: 'u'
    call MPI_Recv(u(1, 0), 5, MPI_INTEGER, other, 1, MPI_COMM_WORLD, status, ierr)
    call MPI_Send(u(1, 1), 4, MPI_INTEGER, other, 1, MPI_COMM_WORLD, ierr)
  end subroutine overlapping

  subroutine past_the_section()
    ! expect nonblocking: needs 'u'
    call MPI_Recv(u(:, 0), 8, MPI_INTEGER, other, 1, MPI_COMM_WORLD, status, ierr)
    out = u(:, 1)
  end subroutine past_the_section

  subroutine past_the_column(v, n)
    ! expect nonblocking: needs 'v'
    integer :: n, v(n, 3)
    call MPI_Recv(v(1:n, 1), 2 * n, MPI_INTEGER, other, 1, MPI_COMM_WORLD, status, ierr)
    out(1) = v(1, 2)
  end subroutine past_the_column

  subroutine past_the_component()
    ! expect nonblocking: other components
    type point
      sequence
      integer :: x, y
    end type point
    type(point) :: p
    call MPI_Recv(p%x, 2, MPI_INTEGER, other, 1, MPI_COMM_WORLD, status, ierr)
    out = p%y
  end subroutine past_the_component

  subroutine pointed_at(box, p)
    ! expect nonblocking: through a pointer
    integer, target :: box(4)
    integer, pointer :: p(:)
    call MPI_Recv(box, 4, MPI_INTEGER, other, 1, MPI_COMM_WORLD, status, ierr)
    out = p
  end subroutine pointed_at

  subroutine same_status()
    ! expect nonblocking: 'mine'
    integer :: mine(MPI_STATUS_SIZE)
    call MPI_Recv(in, 4, MPI_INTEGER, other, 1, MPI_COMM_WORLD, mine, ierr)
    out(1) = mine(MPI_SOURCE)
  end subroutine same_status

  subroutine leaving()
    ! expect nonblocking: jump past the wait
    call MPI_Send(out, 4, MPI_INTEGER, other, 1, MPI_COMM_WORLD, ierr)
    if (rank == 0) return
    call work()
  end subroutine leaving

  subroutine then_printing()
    ! expect nonblocking: 'print'
    call MPI_Recv(in, 4, MPI_INTEGER, other, 1, MPI_COMM_WORLD, status, ierr)
    print *, 'my turn'
  end subroutine then_printing

  subroutine then_a_barrier()
    ! expect nonblocking: 'mpi_barrier'
    call MPI_Send(out, 4, MPI_INTEGER, other, 1, MPI_COMM_WORLD, ierr)
    call MPI_Barrier(MPI_COMM_WORLD, ierr)
  end subroutine then_a_barrier

  subroutine strided()
    ! expect nonblocking: not be contiguous
    call MPI_Send(u(1, 1:4), 4, MPI_INTEGER, other, 1, MPI_COMM_WORLD, ierr)
    in = 0
  end subroutine strided

  subroutine assumed_shape(x)
    ! expect nonblocking: not be contiguous
    integer :: x(:)
    call MPI_Send(x, 4, MPI_INTEGER, other, 1, MPI_COMM_WORLD, ierr)
    in = 0
  end subroutine assumed_shape

  subroutine computed()
    ! expect nonblocking: no variable
    call MPI_Send(2 * out, 4, MPI_INTEGER, other, 1, MPI_COMM_WORLD, ierr)
    in = 0
  end subroutine computed

  subroutine token()
    ! expect nonblocking: synchronise
    integer :: nothing
    call MPI_Recv(nothing, 1, MPI_INTEGER, other, 1, MPI_COMM_WORLD, status, ierr)
    call MPI_Send(2 * out, 4, MPI_INTEGER, other, 1, MPI_COMM_WORLD, ierr)
  end subroutine token

  subroutine threaded()
    ! expect nonblocking: parallel region
    !$omp parallel
    in = 0
    call MPI_Send(out, 4, MPI_INTEGER, other, 1, MPI_COMM_WORLD, ierr)
    in = 0
    !$omp end parallel
  end subroutine threaded
end module messages

subroutine modern(rank, total)
  ! expect nonblocking: accepted
  use mpi_f08, only: MPI_Send, MPI_Recv, MPI_REAL, MPI_COMM_WORLD, MPI_Status
  integer :: rank
  real :: total, parts(2)
  type(MPI_Status) :: status
  parts = total
  if (rank == 0) call MPI_Send(parts, 2, MPI_REAL, 1, 0, MPI_COMM_WORLD)
  if (rank == 1) call MPI_Recv(parts, 2, MPI_REAL, 0, 0, MPI_COMM_WORLD, status)
  total = total / 3
  total = total + sum(parts)
end subroutine modern

SUBROUTINE ANCIENT(ME, TOTAL)
  ! expect nonblocking: accepted
  INCLUDE 'mpif.h'
  DIMENSION ISTAT(MPI_STATUS_SIZE)
  IF (ME .GE. 0) CALL MPI_SENDRECV(TOTAL, 1, MPI_REAL, 1 - ME, 0, THEIRS, 1, MPI_REAL, 1 - ME, 0, MPI_COMM_WORLD, ISTAT, IERR)
  HALF = TOTAL / 2
  TOTAL = HALF + THEIRS
END

program exchanged
  use messages
  real :: total
  call MPI_Init(ierr)
  call MPI_Comm_rank(MPI_COMM_WORLD, rank, ierr)
  other = 1 - rank
  out = 10 * rank
  u = 100 + rank
  call by_turns(); call show()
  call halo_columns(); call show()
  call one_liners(); call show()
  call both_ways(); call show()
  call status_read(); call show()
  call in_a_loop(); call show()
  total = 5 + rank
  call modern(rank, total)
  call ancient(rank, total)
  write(50 + rank, *) total
  call MPI_Finalize(ierr)
end program exchanged
