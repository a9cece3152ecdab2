#pragma once

#include "tools/diagnose/readers/samples.hpp"

namespace lamarck::tools::diagnose {

/// What a thread is busy with.
enum class Activity {
    compute,
    library,
    startup, ///< Starting and ending MPI takes a while, which is no fault of the communication.
    mpi,
    io,
    sync, ///< The threading runtime: barriers, locks and idle workers.
};

/// What a library's frame stands for, by the names of its routine and module; `library` if they tell nothing.
Activity activity_of(const Frame& frame);

/// gfortran's I/O routines hand on to others that have no names, as a few intrinsics do too.
bool may_be_fortran_io(const Frame& frame);

/// What to call a library's routine: by its symbol, or else by its module.
std::string name_of_call(const Frame& frame);

/// Whether the frame is in an OpenMP runtime, or in a parallel region that a compiler has outlined.
bool is_openmp(const Frame& frame);

/// False for the system's programs and libraries, and for the runtimes of MPI and OpenMP wherever they are installed.
bool could_be_own(const std::string& module);

} // namespace lamarck::tools::diagnose
