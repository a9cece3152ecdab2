#pragma once

#include "ga/guided/acquisition_function.hpp"
#include "ga/guided/surrogate.hpp"

namespace lamarck::ga::guided {

/// How the source problems would choose the next proposal.
struct TransferAcquisition {
    std::unique_ptr<AcquisitionFunction> function; ///< Null if the problem's own results are to choose.
    bool stays_near = false;                       ///< The proposal must differ from the best so far in one gene.
};

/// The source problems choose the first proposals, and ever fewer as results come in or contradict them.
/// Without a transfer prior it draws nothing from `random`.
TransferAcquisition choose_transfer_acquisition(const Context& context, const Surrogate& surrogate,
                                                const std::vector<Pending>& pending, support::Random& random);

} // namespace lamarck::ga::guided
