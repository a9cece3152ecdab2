#include "support/version.hpp"
#include "lamarck/types.hpp"

std::string lamarck::version()
{
    return support::version();
}
