#pragma once

#include "ga/guided/acquisition_function.hpp"
#include "ga/guided/surrogate.hpp"

namespace lamarck::ga::guided {

/// How the relatives would choose the next proposal.
struct TransferAcquisition {
    std::unique_ptr<AcquisitionFunction>
        acquisition_function; ///< Null if this one is left to the problem's own results.
    bool stays_near = false;  ///< It is to differ from the best so far in one gene.
};

/// The relatives get the first proposals, and ever fewer as results come in or fail to bear them out.
/// Without a transfer prior it draws nothing from `random`.
TransferAcquisition transfer_acquisition(const Context& context, const Surrogate& surrogate,
                                         const std::vector<Pending>& pending, support::Random& random);

} // namespace lamarck::ga::guided
