#include "results/storage/file_system.hpp"

#include "support/error.hpp"
#include "support/text.hpp"

#include <array>
#include <cstdlib>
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

} // namespace

std::optional<std::string> network_file_system(std::uint32_t magic)
{
    for (const auto& [number, name] : k_network_file_systems) {
        if (number == magic) {
            return name;
        }
    }
    return std::nullopt;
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
    struct statfs status {};
    const auto name = ::statfs(side_file(database, "").parent_path().c_str(), &status) == 0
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
