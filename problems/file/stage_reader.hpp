#pragma once

#include "problems/stage.hpp"
#include "support/formats/json_field.hpp"

#include <filesystem>
#include <string>
#include <vector>

namespace lamarck::problems {

/// Reads the parts of stages. Every method throws InputError.
class StageReader {
public:
    /// `options` are the names that templates may mention beside the folders.
    StageReader(std::vector<std::string> options, std::filesystem::path problem_folder);

    /// The list under `stages`.
    std::vector<Stage> stages(const support::JsonField& list) const;

    /// Sets in `stage` what `field` gives, and leaves the rest.
    void overlay(const support::JsonField& field, Stage& stage) const;
    std::vector<Template> arguments(const support::JsonField& list) const;

    /// A path that starts at the problem's folder, made absolute.
    std::filesystem::path path(const support::JsonField& field) const;

    /// The patterns under `inputs`, made absolute. Each must match a file.
    std::vector<std::string> inputs(const support::JsonField& list) const;

private:
    Template text(const support::JsonField& field) const;
    Template single_word(const support::JsonField& field) const;
    FileTemplate file(const support::JsonField& field) const;
    void overlay_command(const support::JsonField& field, Stage& stage) const;
    void overlay_launch_settings(const support::JsonField& field, Stage& stage) const;
    Placement placement(const support::JsonField& field) const;
    Launcher launcher(const support::JsonField& field) const;
    ConfinementSpec confinement(const support::JsonField& field) const;
    Template absolute_path(const support::JsonField& field) const;

    std::vector<std::string> m_names;
    std::filesystem::path m_folder;
};

} // namespace lamarck::problems
