#include "evaluator/cache/relocation.hpp"

#include "support/files.hpp"
#include "support/text.hpp"

#include <cstring>

namespace lamarck::evaluator {
namespace fs = std::filesystem;
namespace {

constexpr std::uint64_t k_largest_relocated = 1U << 30U;

} // namespace

bool holds_path(const fs::path& file, const std::string& path)
{
    const fs::file_status status = fs::symlink_status(file);
    const bool is_searched = fs::is_regular_file(status) && fs::file_size(file) <= k_largest_relocated;
    const std::string content = fs::is_symlink(status) ? fs::read_symlink(file).native()
                                : is_searched          ? support::read_file(file, k_largest_relocated)
                                                       : "";
    return ::memmem(content.data(), content.size(), path.data(), path.size()) != nullptr;
}

bool relocate(const fs::path& file, const std::string& from, std::string to)
{
    if (fs::is_symlink(file)) {
        const std::string target = support::replace_all(fs::read_symlink(file).native(), from, to);
        fs::remove(file);
        fs::create_symlink(target, file);
        return true;
    }
    const std::string content = support::read_file(file, k_largest_relocated);
    if (content.find('\0') != std::string::npos) {
        if (to.size() > from.size()) {
            return false;
        }
        to.insert(to.rfind('/'), from.size() - to.size(), '/');
    }
    const fs::file_time_type written = fs::last_write_time(file);
    const fs::perms permissions = fs::status(file).permissions();
    fs::remove(file);
    support::write_file(file, support::replace_all(content, from, to));
    fs::permissions(file, permissions);
    fs::last_write_time(file, written);
    return true;
}

} // namespace lamarck::evaluator
