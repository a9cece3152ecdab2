#pragma once

#include "problems/exastencils/starter/space_builder.hpp"

namespace lamarck::problems {

/// `path` relative to the folder of the request's output.
std::string path_from_output(const StarterRequest& request, const std::filesystem::path& path);

/// The request's generator, or the default one, as templates that work from any folder.
std::vector<Value> generator_command(const StarterRequest& request, SpaceBuilder& builder);

} // namespace lamarck::problems
