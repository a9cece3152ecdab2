#include "server/http_message.hpp"
#include "tests/fuzz/target.hpp"

namespace lamarck::fuzz {
namespace {

const Target k_request("request", [](const std::string& input) {
    using namespace server;
    try {
        const Request request = parse_head(input);
        require(body_length(request) <= k_most_body_bytes, "a body is bounded");
    } catch (const HttpError& refusal) {
        require(refusal.status / 100 == 4, "the fault is the client's");
    }
});

} // namespace
} // namespace lamarck::fuzz
