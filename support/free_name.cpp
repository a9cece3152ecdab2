#include "support/free_name.hpp"

#include <fmt/core.h>

namespace lamarck::support {
namespace fs = std::filesystem;

fs::path free_name(const fs::path& file, const std::function<bool(const fs::path&)>& may_replace)
{
    std::error_code ignored;
    fs::path name = file;
    for (int number = 2; fs::exists(fs::symlink_status(name, ignored)) && !(may_replace && may_replace(name));
         ++number) {
        name.replace_filename(fmt::format("{}-{}{}", file.stem().native(), number, file.extension().native()));
    }
    return name;
}

} // namespace lamarck::support
