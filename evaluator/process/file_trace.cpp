#include "evaluator/process/file_trace.hpp"

#include <sys/stat.h>

namespace lamarck::evaluator {

PathStatus PathStatus::of(const std::string& path)
{
    struct stat status {};
    if (::stat(path.c_str(), &status) != 0) {
        return {};
    }
    return {status.st_mode, status.st_ino, status.st_size,
            status.st_mtim.tv_sec * 1'000'000'000 + status.st_mtim.tv_nsec};
}

bool PathStatus::is_file() const
{
    return S_ISREG(mode);
}

bool PathStatus::is_folder() const
{
    return S_ISDIR(mode);
}

} // namespace lamarck::evaluator
