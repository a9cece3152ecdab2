! The same nest, which carries a sum and so keeps its order, with all that may be done to its array.
module layouts
  implicit none
  real :: state = 1
contains
  subroutine elements()
    ! expect permutation: accepted
    real :: a(4, 6)
    integer :: i, j
    do i = 1, 4; do j = 1, 6; state = state / 2 + j; a(i, j) = state; end do; end do
    print *, ((a(i, j), i = 1, 4), j = 1, 6), a(2, :), a(1:3, 5), sum(a(:, 2))
  end subroutine elements

  subroutine shared_dimension()
    ! expect permutation: accepted
    real, dimension(4, 6) :: other, a
    integer :: i, j
    do i = 1, 4; do j = 1, 6; state = state / 2 + j; a(i, j) = state; end do; end do
    other = 3
    print *, a(4, 1), shape(other)
  end subroutine shared_dimension

  subroutine all_of_a_dimension()
    ! expect permutation: accepted
    real, dimension(0:4, 6) :: a, b
    integer :: i, j
    a = 0
    do i = 1, 4; do j = 1, 6; state = state / 2 + j; a(i, j) = state; end do; end do
    b = 2 * a + 1
    a(:, :) = max(b, 9.0) - a
    print *, a(4, 1), b(1, 6), maxval(abs(a - b)), count(a > 5)
  end subroutine all_of_a_dimension

  subroutine old_declaration()
    ! expect permutation: accepted
    real a
    dimension a(4, & ! rows
                6)
    integer :: i, j
    do i = 1, 4; do j = 1, 6; state = state / 2 + j; a(i, j) = state; end do; end do
    print *, a(3, 5)
  end subroutine old_declaration

  subroutine allocated_late()
    ! expect permutation: accepted
    real, allocatable :: a(:, :), b(:, :), c(:, :)
    integer :: i, j
    allocate(a(4, -1:6))
    a = 1
    do i = 1, 4; do j = 1, 6; state = state / 2 + j; a(i, j) = state; end do; end do
    allocate(b, source=a)
    call move_alloc(b, c)
    print *, c(4, -1), size(c), size(c, 1), lbound(c, dim=2), ubound(a, 1)
    if (allocated(a)) deallocate(a)
  end subroutine allocated_late

  subroutine handed_on()
    ! expect permutation: accepted
    real :: a(4, 6)
    integer :: i, j
    do i = 1, 4; do j = 1, 6; state = state / 2 + j; a(i, j) = state; end do; end do
    call by_shape(a)
    call by_extents(6, a, 4)
    call by_extents(size(a, 2), a, size(a, 1))
    call by_row(a(3, :))
    call by_value(a(2, 2))
  end subroutine handed_on

  subroutine to_external()
    ! expect permutation: accepted
    real :: a(4, 6)
    interface
      subroutine outside(x)
        real :: x(4, 6)
      end subroutine outside
    end interface
    integer :: i, j
    do i = 1, 4; do j = 1, 6; state = state / 2 + j; a(i, j) = state; end do; end do
    call outside(a)
  end subroutine to_external

  subroutine within_itself()
    ! expect permutation: accepted
    real :: a(4, 6)
    integer :: i, j
    do i = 1, 4; do j = 1, 6; state = state / 2 + j; a(i, j) = state; end do; end do
    print *, a(mod(int(a(1, 2)), 4) + 1, size(a, 2))
  end subroutine within_itself

  subroutine hidden_in_block()
    ! expect permutation: accepted
    real :: a(4, 6)
    integer :: i, j
    do i = 1, 4; do j = 1, 6; state = state / 2 + j; a(i, j) = state; end do; end do
    block
      integer :: a(2, 3)
      a = reshape([1, 2, 3, 4, 5, 6], [2, 3])
      print *, a(1, 3)
    end block
    print *, a(1, 3)
  end subroutine hidden_in_block

  subroutine printed()
    ! expect permutation: storage order
    real :: a(4, 6)
    integer :: i, j
    do i = 1, 4; do j = 1, 6; state = state / 2 + j; a(i, j) = state; end do; end do
    print *, a
  end subroutine printed

  subroutine printed_in_part()
    ! expect permutation: storage order
    real :: a(4, 6)
    integer :: i, j
    do i = 1, 4; do j = 1, 6; state = state / 2 + j; a(i, j) = state; end do; end do
    print *, a(1:2, 1:2)
  end subroutine printed_in_part

  subroutine summed()
    ! expect permutation: 'sum'
    real :: a(4, 6)
    integer :: i, j
    do i = 1, 4; do j = 1, 6; state = state / 2 + j; a(i, j) = state; end do; end do
    print *, sum(a)
  end subroutine summed

  subroutine located()
    ! expect permutation: 'maxloc'
    real :: a(4, 6)
    integer :: i, j
    do i = 1, 4; do j = 1, 6; state = state / 2 + j; a(i, j) = state; end do; end do
    print *, maxloc(a)
  end subroutine located

  subroutine multiplied()
    ! expect permutation: 'matmul'
    real :: a(4, 6)
    integer :: i, j
    do i = 1, 4; do j = 1, 6; state = state / 2 + j; a(i, j) = state; end do; end do
    print *, matmul(a(1, 1:4), a)
  end subroutine multiplied

  subroutine reshaped()
    ! expect permutation: cannot be reordered with it
    real :: a(4, 6)
    integer :: i, j
    do i = 1, 4; do j = 1, 6; state = state / 2 + j; a(i, j) = state; end do; end do
    a = reshape([(real(i), i = 1, 24)], [4, 6])
  end subroutine reshaped

  subroutine asked_for_shape()
    ! expect permutation: 'shape'
    real :: a(4, 6)
    integer :: i, j
    do i = 1, 4; do j = 1, 6; state = state / 2 + j; a(i, j) = state; end do; end do
    print *, shape(a)
  end subroutine asked_for_shape

  subroutine asked_by_variable()
    ! expect permutation: 'size'
    real :: a(4, 6)
    integer :: i, j
    do i = 1, 4; do j = 1, 6; state = state / 2 + j; a(i, j) = state; end do; end do
    print *, (size(a, i), i = 1, 2)
  end subroutine asked_by_variable

  subroutine given_data()
    ! expect permutation: 'data' statement
    real, save :: a(4, 6)
    data a /12*1.0, 12*2.0/
    integer :: i, j
    do i = 1, 4; do j = 1, 6; state = state / 2 + j; a(i, j) = state; end do; end do
  end subroutine given_data

  subroutine initialised()
    ! expect permutation: initial values
    real :: a(4, 6) = reshape([1.0], [4, 6], pad=[2.0, 3.0])
    integer :: i, j
    do i = 1, 4; do j = 1, 6; state = state / 2 + j; a(i, j) = state; end do; end do
  end subroutine initialised

  subroutine in_common()
    ! expect permutation: common block
    real :: a
    common /store/ a(4, 6)
    integer :: i, j
    do i = 1, 4; do j = 1, 6; state = state / 2 + j; a(i, j) = state; end do; end do
  end subroutine in_common

  subroutine overlaid()
    ! expect permutation: 'equivalence' statement
    real :: a(4, 6), flat(24)
    equivalence (a, flat)
    integer :: i, j
    do i = 1, 4; do j = 1, 6; state = state / 2 + j; a(i, j) = state; end do; end do
    print *, flat(2)
  end subroutine overlaid

  subroutine in_namelist()
    ! expect permutation: 'namelist' statement
    real :: a(4, 6)
    namelist /dump/ a
    integer :: i, j
    do i = 1, 4; do j = 1, 6; state = state / 2 + j; a(i, j) = state; end do; end do
    write(*, dump)
  end subroutine in_namelist

  subroutine pointed_at()
    ! expect permutation: is a target
    real, target :: a(4, 6)
    integer :: i, j
    do i = 1, 4; do j = 1, 6; state = state / 2 + j; a(i, j) = state; end do; end do
  end subroutine pointed_at

  subroutine renamed()
    ! expect permutation: another name
    real :: a(4, 6)
    integer :: i, j
    do i = 1, 4; do j = 1, 6; state = state / 2 + j; a(i, j) = state; end do; end do
    associate (x => a)
      print *, x(1, 2)
    end associate
  end subroutine renamed

  subroutine flattened()
    ! expect permutation: storage order
    real :: a(4, 6)
    integer :: i, j
    do i = 1, 4; do j = 1, 6; state = state / 2 + j; a(i, j) = state; end do; end do
    call as_sequence(a)
  end subroutine flattened

  subroutine from_an_element()
    ! expect permutation: storage order
    real :: a(4, 6)
    integer :: i, j
    do i = 1, 4; do j = 1, 6; state = state / 2 + j; a(i, j) = state; end do; end do
    call as_sequence(a(1, 2))
  end subroutine from_an_element

  subroutine cut_otherwise()
    ! expect permutation: same extents
    real :: a(4, 6)
    integer :: i, j
    do i = 1, 4; do j = 1, 6; state = state / 2 + j; a(i, j) = state; end do; end do
    call as_six_by_four(a)
  end subroutine cut_otherwise

  subroutine shares_a_routine()
    ! expect permutation: other than a whole array
    real :: a(4, 6), cube(4, 6, 2)
    integer :: i, j
    cube = 0
    do i = 1, 4; do j = 1, 6; state = state / 2 + j; a(i, j) = state; end do; end do
    call for_both(a)
    call for_both(cube(:, :, 1))
  end subroutine shares_a_routine

  subroutine resized()
    ! expect permutation: same extents
    real, allocatable :: a(:, :)
    integer :: rows
    integer :: i, j
    rows = 4
    allocate(a(rows, 6))
    do i = 1, 4; do j = 1, 6; state = state / 2 + j; a(i, j) = state; end do; end do
    rows = 6
    call by_any_extents(a, rows, 4)
  end subroutine resized

  subroutine masked()
    ! expect permutation: used as a whole
    real :: a(4, 6)
    integer :: i, j
    do i = 1, 4; do j = 1, 6; state = state / 2 + j; a(i, j) = state; end do; end do
    where (a > 3) a = 0
  end subroutine masked

  subroutine column_multiplied()
    ! expect permutation: 'matmul'
    real :: a(4, 6)
    integer :: i, j
    do i = 1, 4; do j = 1, 6; state = state / 2 + j; a(i, j) = state; end do; end do
    print *, matmul(spread([1.0, 2.0, 3.0, 4.0], 1, 2), a(:, 2))
  end subroutine column_multiplied

  subroutine multiplied_elsewhere()
    ! expect permutation: passed to 'by_way_of_product'
    real :: a(4, 6)
    integer :: i, j
    do i = 1, 4; do j = 1, 6; state = state / 2 + j; a(i, j) = state; end do; end do
    call by_way_of_product(a(:, 2))
  end subroutine multiplied_elsewhere

  subroutine read_on_from_the_first()
    ! expect permutation: passed to 'from_the_first'
    real :: a(4, 6)
    integer :: i, j
    do i = 1, 4; do j = 1, 6; state = state / 2 + j; a(i, j) = state; end do; end do
    call from_the_first(a(:, 2))
  end subroutine read_on_from_the_first

  subroutine workspace(rows, columns)
    ! expect permutation: same extents
    real, allocatable, save :: a(:, :)
    integer :: rows, columns, i, j
    if (.not. allocated(a)) allocate(a(rows, columns))
    do i = 1, 4; do j = 1, 6; state = state / 2 + j; a(i, j) = state; end do; end do
    call by_extents_of_today(a, rows, columns)
  end subroutine workspace

  subroutine by_extents_of_today(x, rows, columns)
    integer :: rows, columns
    real :: x(rows, columns)
    print *, x(rows, 1)
  end subroutine by_extents_of_today

  subroutine by_way_of_product(x)
    real :: x(:)
    call by_product(x)
  end subroutine by_way_of_product

  subroutine by_product(x)
    real :: x(:)
    print *, matmul(spread([1.0, 2.0, 3.0, 4.0], 1, 2), x)
  end subroutine by_product

  subroutine from_the_first(x)
    real :: x(:)
    print *, loc(x(1))
  end subroutine from_the_first

  subroutine by_shape(x)
    real :: x(0:, :)
    print *, x(3, 2), size(x, 2)
  end subroutine by_shape

  subroutine by_extents(columns, x, rows)
    integer :: rows, columns
    real :: x(rows, columns)
    print *, x(rows, 1), x(1, columns)
  end subroutine by_extents

  subroutine by_any_extents(x, rows, columns)
    integer :: rows, columns
    real :: x(rows, columns)
    print *, x(rows, 1)
  end subroutine by_any_extents

  subroutine by_row(x)
    real :: x(6)
    print *, x
  end subroutine by_row

  subroutine by_value(x)
    real :: x
    print *, x
  end subroutine by_value

  subroutine as_sequence(x)
    real :: x(*)
    print *, x(2)
  end subroutine as_sequence

  subroutine as_six_by_four(x)
    real :: x(6, 4)
    print *, x(5, 1)
  end subroutine as_six_by_four

  subroutine for_both(x)
    real :: x(:, :)
    print *, x(2, 1)
  end subroutine for_both
end module layouts

subroutine outside(x)
  real :: x(4, 6)
  print *, x(4, 5)
end subroutine outside

program permuted
  use layouts
  call elements()
  call shared_dimension()
  call all_of_a_dimension()
  call old_declaration()
  call allocated_late()
  call handed_on()
  call to_external()
  call within_itself()
  call hidden_in_block()
end program permuted
