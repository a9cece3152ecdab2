#include "results/storage/file_system.hpp"

#include "support/error.hpp"
#include "support/paths.hpp"
#include "support/text.hpp"

#include <algorithm>
#include <array>
#include <cstdlib>
#include <fstream>
#include <utility>

#include <sys/vfs.h>

namespace lamarck::results {
namespace fs = std::filesystem;
namespace {

// The numbers are those that `stat --file-system` of GNU coreutils knows, but for Weka's and OrangeFS's.
// Behind FUSE may be anything, such as sshfs, GlusterFS or DAOS.
constexpr std::array<std::pair<std::uint32_t, const char*>, 22> k_network_file_systems{{
    {0x00006969, "NFS"},      {0x0BD00BD0, "Lustre"}, {0x47504653, "GPFS"},   {0x19830326, "BeeGFS"},
    {0xFF534D42, "CIFS"},     {0xFE534D42, "SMB"},    {0x0000517B, "SMB"},    {0x00C36400, "Ceph"},
    {0x65735546, "FUSE"},     {0xAAD7AAEA, "PanFS"},  {0x5346414F, "AFS"},    {0x6B414653, "AFS"},
    {0x01161970, "GFS2"},     {0x7461636F, "OCFS2"},  {0x01021997, "9P"},     {0x73757245, "Coda"},
    {0xBEEFDEAD, "StorNext"}, {0xA501FCF5, "VxFS"},   {0x786F4256, "vboxsf"}, {0xBACBACBC, "vmhgfs"},
    {0x20030528, "OrangeFS"}, {0x18031977, "Weka"},
}};

/// ext2 to ext4, XFS, Btrfs, tmpfs, overlayfs, ZFS, F2FS, bcachefs, ramfs, JFS, ReiserFS, FAT, exFAT and NTFS.
constexpr std::array<std::uint32_t, 14> k_local_file_systems{0xEF53,     0x58465342, 0x9123683E, 0x01021994, 0x794C7630,
                                                             0x2FC12FC1, 0xF2F52010, 0xCA451A4E, 0x858458F6, 0x3153464A,
                                                             0x52654973, 0x4D44,     0x2011BAB0, 0x5346544E};

} // namespace

bool is_exported(const fs::path& folder, std::istream&& exports)
{
    for (std::string line; std::getline(exports, line);) {
        const std::string exported = support::replace_all(line.substr(0, line.find_first_of(" \t")), "\\040", " ");
        if (!exported.empty() && support::lies_within(folder, exported)) {
            return true;
        }
    }
    return false;
}

std::optional<std::string> network_file_system(std::uint32_t magic)
{
    for (const auto& [number, name] : k_network_file_systems) {
        if (number == magic) {
            return name;
        }
    }
    const bool is_local = std::count(k_local_file_systems.begin(), k_local_file_systems.end(), magic) > 0;
    return is_local ? std::nullopt : std::optional<std::string>("of an unknown kind");
}

std::optional<std::string> why_shared(const fs::path& database)
{
    const char* variable = std::getenv("LAMARCK_JOURNAL");
    const std::string_view requested = variable != nullptr ? variable : "";
    if (support::to_lower(requested) == "rollback") {
        return "counts as shared between hosts (LAMARCK_JOURNAL)";
    }
    if (!requested.empty()) {
        throw support::InputError("LAMARCK_JOURNAL cannot be " + support::in_quotes(requested) +
                                  ": set it to rollback, or unset it");
    }
    const fs::path folder = side_file(database, "").parent_path();
    if (is_exported(folder, std::ifstream("/var/lib/nfs/etab"))) {
        return "is in a folder that this host exports by NFS";
    }
    struct statfs status {};
    const auto name = ::statfs(folder.c_str(), &status) == 0
                          ? network_file_system(static_cast<std::uint32_t>(status.f_type))
                          : std::nullopt;
    return name ? std::optional("is on a network file system (" + *name + ")") : std::nullopt;
}

fs::path side_file(const fs::path& database, const std::string& suffix)
{
    std::error_code error;
    const fs::path real = fs::weakly_canonical(fs::absolute(database), error);
    return (error ? database : real).string() + suffix;
}

} // namespace lamarck::results
