#pragma once

#include "tools/diagnose/remedy_result.hpp"

/// How a diagnosis is shown in a terminal.
namespace lamarck::cli {

/// The findings by share of run time, and each rule's results.
void print_diagnosis(const tools::diagnose::Diagnosis& diagnosis);

/// Each switch with its status after the search.
void print_switch_statuses(const tools::diagnose::Diagnosis& diagnosis, const tools::diagnose::RemedyResult& result);

} // namespace lamarck::cli
