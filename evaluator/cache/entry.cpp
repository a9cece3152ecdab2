#include "evaluator/cache/entry.hpp"

#include "evaluator/cache/relocation.hpp"
#include "evaluator/process/serialization.hpp"
#include "problems/inputs/file_state.hpp"
#include "support/error.hpp"
#include "support/files.hpp"

#include <algorithm>

namespace cereal {

void serialize(auto& archive, lamarck::evaluator::Build& it)
{
    archive(it.outside, it.used, it.used_content, it.scope, it.folder, it.written, it.removed, it.metrics, it.units);
}

void serialize(auto& archive, lamarck::evaluator::Manifest& it)
{
    archive(it.build, it.bytes, it.digests, it.relocated);
}

} // namespace cereal

namespace lamarck::evaluator {
namespace fs = std::filesystem;

namespace {

/// It changes with the fields above, since the manifest begins with a digest of this text and the rest.
constexpr std::string_view k_manifest_format = "lamarck build 3";
constexpr std::string_view k_manifest = "manifest";
constexpr std::string_view k_content = "files";
constexpr std::uint64_t k_max_manifest_bytes = 256U << 20U;
constexpr std::uint64_t k_block_bytes = 4096;

std::string checksum_of(std::string_view bytes)
{
    return support::digest_of(std::string(k_manifest_format) + support::digest_of(bytes).hex()).hex();
}

/// Copies, never links, since a later stage may change its files. They keep their order in time, for make.
void copy_files(const std::vector<std::string>& names, const fs::path& from, const fs::path& to)
{
    std::multimap<fs::file_time_type, std::string> files;
    for (const std::string& name : names) {
        if (std::error_code dangling; !fs::is_directory(fs::symlink_status(from / name))) {
            files.emplace(fs::last_write_time(from / name, dangling), name);
        } else if (!fs::is_directory(fs::symlink_status(to / name))) {
            fs::remove(to / name);
            fs::create_directories(to / name);
        }
    }
    for (const auto& [time, name] : files) {
        fs::create_directories((to / name).parent_path());
        support::remove_tree(to / name);
        fs::copy(from / name, to / name, fs::copy_options::copy_symlinks);
    }
}

} // namespace

std::uint64_t bytes_of(const Build& build)
{
    constexpr std::uint64_t k_inputs_per_block = 32;
    std::uint64_t blocks = 3 + build.outside.files.size() / k_inputs_per_block;
    for (const std::string& name : build.written) {
        const fs::path file = fs::path(build.folder) / name;
        blocks += 1 + (fs::is_regular_file(fs::symlink_status(file)) ? fs::file_size(file) / k_block_bytes : 0);
    }
    return blocks * k_block_bytes;
}

void write_entry(const fs::path& entry, const Build& build)
{
    Manifest manifest{build, bytes_of(build)};
    fs::create_directories(entry / k_content);
    copy_files(build.written, build.folder, entry / k_content);
    for (const std::string& name : build.written) {
        const fs::path file = entry / k_content / name;
        if (fs::is_regular_file(fs::symlink_status(file))) {
            manifest.digests.emplace(name, problems::state_of(file).content);
        }
        if (holds_path(file, build.folder)) {
            manifest.relocated.push_back(name);
        }
    }
    const std::string bytes = to_bytes(manifest);
    support::write_file(entry / k_manifest, checksum_of(bytes) + bytes);
}

Manifest read_manifest(const fs::path& entry)
{
    const std::string content = support::read_file(entry / k_manifest, k_max_manifest_bytes);
    const std::string_view packed = std::string_view(content).substr(std::min(content.size(), checksum_of("").size()));
    if (!content.starts_with(checksum_of(packed))) {
        throw support::Failure("the manifest is damaged");
    }
    return from_bytes<Manifest>(std::string(packed));
}

void restore_entry(const fs::path& entry, const Manifest& manifest, const fs::path& folder)
{
    const Build& build = manifest.build;
    for (const auto& [name, digest] : manifest.digests) {
        if (problems::state_of(entry / k_content / name).content != digest) {
            throw support::Failure("a file has changed");
        }
    }
    for (const std::string& name : build.removed) {
        support::remove_tree(folder / name);
    }
    copy_files(build.written, entry / k_content, folder);
    for (const std::string& name : manifest.relocated) {
        if (!relocate(folder / name, build.folder, folder)) {
            throw support::Failure("the build does not fit a folder with so long a path");
        }
    }
}

} // namespace lamarck::evaluator
