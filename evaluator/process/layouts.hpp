#pragma once

#include "evaluator/process/archive.hpp"
#include "problems/inputs/record.hpp"

/// The layouts that several archives share.
namespace lamarck::evaluator::archive {

template <>
struct Layout<support::Digest> {
    static auto of(auto& it) { return std::tie(it.high, it.low); }
};

template <>
struct Layout<problems::FileState> {
    static auto of(auto& it) { return std::tie(it.kind, it.content, it.stamp, it.entries, it.suffixes); }
};

template <>
struct Layout<problems::InputRecord> {
    static auto of(auto& it) { return std::tie(it.problem_folder, it.files, it.outputs, it.built, it.gap); }
};

} // namespace lamarck::evaluator::archive
