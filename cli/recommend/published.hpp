#pragma once

#include "cli/parsing/parser.hpp"
#include "knowledge/published/advice.hpp"
#include "knowledge/published/composition.hpp"

/// The published model's part of `lamarck recommend`.
namespace lamarck::cli {

struct PublishedOptions {
    knowledge::published::Method method;
    bool drops_feedback = false;
    bool shows_base = false;

    knowledge::published::Method chosen_method() const;

    /// Whether the command line changed any of them, which implies this model.
    bool are_given() const;
};

/// The target must live until the action has run.
void add_published_options(const Command& command, PublishedOptions& target);

void print_explanation(const knowledge::published::Advice& advice, const problems::Space& space);

/// Factors, neighbours and correlations, and a plot of the two leading factors.
void print_composition(const knowledge::published::Composition& composition);

} // namespace lamarck::cli
