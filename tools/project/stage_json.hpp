#pragma once

#include "support/formats/json.hpp"

/// Edits to the JSON of a problem file's stages.
namespace lamarck::tools::project {

/// The object under `key`, which is made if there is none.
support::Json& section_of(support::Json& owner, std::string_view key);

/// Appends to the list under `key`, which may be missing or a single item.
void append_to(support::Json& owner, std::string_view key, support::Json item);

/// Sets an environment variable of the stage. `value` is a template.
void set_stage_variable(support::Json& stage, const std::string& name, const std::string& value);

/// Mounts `source` at `path` if the stage is confined. Both are templates.
void add_mount(support::Json& stage, const std::string& path, const std::string& source);

} // namespace lamarck::tools::project
