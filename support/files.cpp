#include "support/files.hpp"

#include "support/descriptor.hpp"
#include "support/encoding.hpp"
#include "support/error.hpp"
#include "support/refusals.hpp"

#include <algorithm>
#include <array>
#include <cerrno>
#include <span>

#include <fcntl.h>
#include <fmt/core.h>
#include <glob.h>
#include <sys/stat.h>
#include <unistd.h>

namespace lamarck::support {
namespace fs = std::filesystem;
namespace {

Descriptor create_with(const fs::path& file, std::string_view content)
{
    Descriptor output(::open(file.c_str(), O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0666));
    if (!output || !write_all(output.get(), content)) {
        throw_system_failure("cannot write " + file.string());
    }
    return output;
}

void add_files(const fs::path& match, std::vector<fs::path>& files)
{
    std::error_code ignored;
    if (fs::is_regular_file(match, ignored)) {
        files.push_back(match.lexically_normal());
        return;
    }
    for (const auto& entry :
         fs::recursive_directory_iterator(match, fs::directory_options::skip_permission_denied, ignored)) {
        if (entry.is_regular_file(ignored)) {
            files.push_back(entry.path().lexically_normal());
        }
    }
}

} // namespace

std::string read_file(const fs::path& file, std::uint64_t limit)
{
    const Descriptor input(::open(file.c_str(), O_RDONLY | O_CLOEXEC));
    struct stat status {};
    if (!input || ::fstat(input.get(), &status) != 0) {
        refuse_unreadable(file);
    }
    if (static_cast<std::uint64_t>(status.st_size) > limit && S_ISREG(status.st_mode)) {
        refuse_oversized(file, limit);
    }
    std::string content;
    content.reserve(static_cast<std::size_t>(status.st_size));
    std::array<char, 16384> block{};
    while (true) {
        const auto got = read_some(input.get(), block);
        if (!got) {
            refuse_unreadable(file);
        }
        if (*got == 0) {
            return content;
        }
        if (content.size() + *got > limit) {
            refuse_oversized(file, limit);
        }
        content.append(block.data(), *got);
    }
}

std::string read_text(const fs::path& file, std::uint64_t limit)
{
    std::string text = decode_text(read_file(file, limit), file);
    require_utf8(text, file);
    return text;
}

void write_file(const fs::path& file, std::string_view content)
{
    create_with(file, content);
}

void write_atomically(const fs::path& file, std::string_view content)
{
    std::error_code error;
    if (fs::exists(file, error) && !fs::is_regular_file(file, error)) {
        // A device or a pipe must be written to, not replaced.
        write_file(file, content);
        return;
    }
    const fs::path target = fs::is_symlink(file, error) ? fs::weakly_canonical(file, error) : file;
    const fs::path temporary = target.parent_path() / fmt::format(".lamarck-{}.tmp", ::gettid());
    const Descriptor output(::open(temporary.c_str(), O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0666));
    if (struct stat old{}; output && ::stat(target.c_str(), &old) == 0) {
        ::fchmod(output.get(), old.st_mode & ACCESSPERMS);
    }
    if (!output || !write_all(output.get(), content) || ::fsync(output.get()) != 0 ||
        ::rename(temporary.c_str(), target.c_str()) != 0) {
        const std::string reason = error_text(errno);
        fs::remove(temporary, error);
        throw Failure(fmt::format("cannot write {}: {}", file.string(), reason));
    }
}

void remove_tree(const fs::path& path) noexcept
{
    std::error_code error;
    fs::remove_all(path, error);
    if (!error || !fs::is_directory(fs::symlink_status(path, error))) {
        return;
    }
    // Only folders are opened up: a file may be a hard link to one of the user's.
    fs::permissions(path, fs::perms::owner_all, fs::perm_options::add, error);
    for (fs::directory_iterator entry(path, error), end; !error && entry != end; entry.increment(error)) {
        remove_tree(entry->path());
    }
    fs::remove(path, error);
}

FileStamp stamp_of(const fs::path& file)
{
    struct stat status {};
    if (::stat(file.c_str(), &status) != 0) {
        return {};
    }
    return {status.st_ctim.tv_sec * 1'000'000'000 + status.st_ctim.tv_nsec, status.st_size};
}

std::vector<fs::path> glob(const std::string& pattern)
{
    glob_t matches{};
    std::vector<fs::path> paths;
    if (::glob(pattern.c_str(), 0, nullptr, &matches) == 0) {
        const std::span found(matches.gl_pathv, matches.gl_pathc);
        paths.assign(found.begin(), found.end());
    }
    ::globfree(&matches);
    return paths;
}

std::vector<fs::path> glob_files(const std::string& pattern)
{
    std::vector<fs::path> files;
    for (const fs::path& path : glob(pattern)) {
        add_files(path, files);
    }
    std::sort(files.begin(), files.end());
    return files;
}

std::string glob_escape(std::string_view text)
{
    std::string result;
    for (const char c : text) {
        if (c == '*' || c == '?' || c == '[' || c == '\\') {
            result += '\\';
        }
        result += c;
    }
    return result;
}

} // namespace lamarck::support
