#include "tools/diagnose/profile/activity.hpp"

#include "support/pattern.hpp"
#include "support/text.hpp"

namespace lamarck::tools::diagnose {
using support::Pattern;
namespace {

bool has_match(const Pattern& pattern, std::string_view text)
{
    return !pattern.matches(text).empty();
}

bool is_mpi_module(const std::string& module)
{
    static const Pattern k_mpi(R"(/(?:libmpi|libopen-(?:pal|rte)|libpmi|mca_|libuc[mpst]\.|libfabric)[^/]*$)");
    return has_match(k_mpi, module);
}

bool is_openmp_module(const std::string& module)
{
    static const Pattern k_openmp(R"(/lib(?:gomp|omp|iomp5)\b[^/]*$)");
    return has_match(k_openmp, module);
}

} // namespace

Activity activity_of(const Frame& frame)
{
    static const Pattern k_io(
        R"(^(?:_gfortran_(?:st_|transfer_|flush)|for_(?:write|read|open|close)|_FortranAio|_IO_|H5[A-Z]|nc_|nf90_|)"
        R"(std::(?:__1::)?(?:basic_)?(?:[io]f?stream|filebuf|__ostream_insert|endl)|(?i:[po]?mpi_file_)|)"
        R"(_*(?:GI_+)?(?:libc_)?(?:v?[fd]?printf|v?f?scanf|f?put[sc]|putchar|f?get[sc]|getline|[fp]?(?:write|read)v?|)"
        R"(f?(?:open|close)|fflush|f(?:data)?sync)(?:64|_chk|_unlocked|_internal|_nocancel)?\b))");
    static const Pattern k_start_or_end(R"((?i)^[po]?mpi_(?:mpi_)?(?:init|finalize))");
    static const Pattern k_mpi(R"((?i)^[po]?mpi_)");
    static const Pattern k_sync(
        R"(^(?:_*(?:GI_+)?pthread_(?:join|clockjoin|cond|mutex|barrier|spin)|std::thread::join))");
    if (has_match(k_io, frame.symbol)) {
        return Activity::io;
    }
    if (has_match(k_start_or_end, frame.symbol)) {
        return Activity::startup;
    }
    if (has_match(k_mpi, frame.symbol) || is_mpi_module(frame.module)) {
        return Activity::mpi;
    }
    return has_match(k_sync, frame.symbol) || is_openmp_module(frame.module) ? Activity::sync : Activity::library;
}

bool may_be_fortran_io(const Frame& frame)
{
    return frame.symbol.empty() && support::contains(frame.module, "/libgfortran");
}

std::string name_of_call(const Frame& frame)
{
    // perf takes the stubs through which libraries are called for the end of `_init`.
    if (frame.symbol.empty() || frame.symbol == "_init") {
        const std::string file = frame.module.substr(frame.module.rfind('/') + 1);
        return file.substr(0, file.find(".so"));
    }
    return frame.symbol.substr(0, frame.symbol.find_first_of("@("));
}

bool is_openmp(const Frame& frame)
{
    return is_openmp_module(frame.module) || support::contains(frame.symbol, "._omp_fn") ||
           support::contains(frame.symbol, ".omp_outlined");
}

bool could_be_own(const std::string& module)
{
    static const Pattern k_system(R"(^(?:/usr)?/(?:lib\w*|s?bin)/|^[^/])");
    return !has_match(k_system, module) && !is_mpi_module(module) && !is_openmp_module(module);
}

} // namespace lamarck::tools::diagnose
