#pragma once

#include "support/formats/json.hpp"

#include <filesystem>

/// The scripts that stand in for compilers, and call them through the script `compile` in a diagnosis's folder.
namespace lamarck::tools::diagnose {

/// Has the stage call the compilers on its PATH through `compile`, which is written with all that it needs.
void route_compilers(support::Json& stage, const std::filesystem::path& folder);

/// For compilers that are named by their absolute paths. Each gets a stand-in with a bare name, since a Makefile could
/// not call one by a path with spaces.
class NamedCompilers {
public:
    explicit NamedCompilers(const std::filesystem::path& folder);

    static bool is_any_in(std::string_view text);

    /// An argument, a variable's value or a script, with the name of a stand-in in place of each such path.
    std::string replace_in(std::string_view text);

    /// Does that for the inherited variables such as CC, and puts all stand-ins so far on the stages' PATH.
    void hand_to(const std::vector<support::Json*>& stages);

private:
    std::string stand_in_for(std::string_view path);

    std::filesystem::path m_folder;
};

} // namespace lamarck::tools::diagnose
