#pragma once

#include <cstddef>
#include <optional>
#include <string>

/// What can be said of Fortran code without running it.
namespace lamarck::tools::fortran {

/// Lines of a file, counted from 1, both ends included. `file` is the name that the caller gave.
struct Place {
    std::string file;
    std::size_t first_line = 0;
    std::size_t last_line = 0;

    bool holds(const std::string& other_file, std::size_t line) const
    {
        return file == other_file && first_line <= line && line <= last_line;
    }
};

/// Counts of what stands in the text, nested loops included.
struct Facts {
    /// Divisions in loops that are not known to be between integers, and whose operands change within the loop.
    std::size_t divisions = 0;

    /// References to array elements in innermost loops, by how the address moves from one iteration to the next.
    /// References that do not move are in none of the three.
    std::size_t unit_stride = 0;
    std::size_t regular_stride = 0;
    std::size_t irregular_stride = 0;

    /// Calls of MPI_Send, MPI_Ssend, MPI_Recv and MPI_Sendrecv.
    std::size_t blocking_calls = 0;
    /// All calls of MPI.
    std::size_t mpi_calls = 0;

    /// `write` and `print` statements that stand in a loop and have no implied do, and the items in their lists.
    std::size_t writes = 0;
    std::size_t write_items = 0;
};

struct Loop {
    Place place;
    /// Indices into `Sources::routines` and `Sources::loops`.
    std::size_t routine = 0;
    std::optional<std::size_t> parent;
    /// In lower case. Empty unless the loop counts.
    std::string variable;
    bool is_innermost = true;
    Facts facts;
};

/// A main program, subroutine or function.
struct Routine {
    /// Includes the routines that it contains, which `facts` does not.
    Place place;
    /// In lower case, without its module.
    std::string name;
    /// Empty outside modules.
    std::string module;
    Facts facts;
};

} // namespace lamarck::tools::fortran
