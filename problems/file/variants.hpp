#pragma once

#include "problems/file/problem_file.hpp"

#include <span>

/// A file with `"variants"` stands for one problem of its family per combination of their values. The definition of one
/// of them has those values as aspects and fixed options, and under `"variant"`. Each function throws InputError.
namespace lamarck::problems {

constexpr std::size_t k_max_variants = 1000;

/// Work grows with a size, and also as a tolerance or a step shrinks, so the number that is nearer to 1 is taken for
/// the cheaper. False unless both are numbers.
bool is_cheaper_number(Value a, Value b);

/// Reads `dimension=2D,size=4096`.
Aspects parse_aspects(std::string_view text);

/// As parse_aspects reads it.
std::string spell_aspects(const Aspects& aspects);

/// Whether `aspects` has every value of `wanted`. Numbers are compared as numbers.
bool has_aspects(const Aspects& aspects, const Aspects& wanted);

/// The problems of a file that one of `choices` selects, or all without a choice, the cheap ones first. A choice may
/// leave aspects open, and may have values that are not listed. A file without variants is its own only problem,
/// whatever is chosen.
std::vector<Definition> load_variants(const std::filesystem::path& file, std::span<const Aspects> choices = {});

/// What the file of a stored definition says now, for the same variant or proxy. The stored one if the file is gone, or
/// has other aspects as its variants.
Definition reload_definition(const Definition& stored);

/// The values that the definition has under `"variant"`.
Aspects variant_of(const Definition& definition);

/// Those of the `aspects` that `--variant` takes for this file: its variants, unless it chooses them itself.
Aspects open_variants_among(const Aspects& aspects, const std::filesystem::path& file);

/// Throws unless each value is a number or is listed, so that a choice from elsewhere names no file and no program.
void require_plain_choice(const Aspects& choice, const std::filesystem::path& file);

/// With these aspects in place of its own. A fixed option that has an aspect's name gets its value too.
Definition with_aspects(Definition definition, const Aspects& aspects);

} // namespace lamarck::problems
