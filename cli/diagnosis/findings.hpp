#pragma once

#include "tools/diagnose/remedy_result.hpp"

/// How a diagnosis is shown in a terminal.
namespace lamarck::cli {

/// The findings by share of run time, and each rule's results.
void print_diagnosis(const tools::diagnose::Diagnosis& diagnosis);

/// What became of each remedy.
void print_fates(const tools::diagnose::Diagnosis& diagnosis, const tools::diagnose::RemedyResult& remedy_result);

} // namespace lamarck::cli
