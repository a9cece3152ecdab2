#pragma once

#include "problems/inputs/record.hpp"

#include <sstream>

#include <cereal/archives/binary.hpp>
#include <cereal/types/array.hpp>
#include <cereal/types/map.hpp>
#include <cereal/types/memory.hpp>
#include <cereal/types/optional.hpp>
#include <cereal/types/set.hpp>
#include <cereal/types/string.hpp>
#include <cereal/types/utility.hpp>
#include <cereal/types/variant.hpp>
#include <cereal/types/vector.hpp>

/// The fields of the types that several kinds of message share. cereal finds a `serialize` in its own namespace.
namespace cereal {

void serialize(auto& archive, lamarck::support::Digest& it)
{
    archive(it.high, it.low);
}

void serialize(auto& archive, lamarck::problems::FileState& it)
{
    archive(it.kind, it.content, it.stamp, it.entries, it.suffixes);
}

void serialize(auto& archive, lamarck::problems::InputRecord& it)
{
    archive(it.problem_folder, it.files, it.outputs, it.built, it.gap);
}

} // namespace cereal

/// Plain data as bytes, for another process of this very program.
namespace lamarck::evaluator {

std::string to_bytes(const auto& value)
{
    std::ostringstream stream;
    cereal::BinaryOutputArchive{stream}(value);
    return std::move(stream).str();
}

/// Throws cereal::Exception if the bytes end too soon.
template <typename Value>
Value from_bytes(std::string bytes)
{
    std::istringstream stream(std::move(bytes));
    Value value{};
    cereal::BinaryInputArchive{stream}(value);
    return value;
}

} // namespace lamarck::evaluator
