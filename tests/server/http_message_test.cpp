#include "server/http_message.hpp"
#include "tests/harness/catch.hpp"

using namespace lamarck::server;
using Texts = std::map<std::string, std::string>;

TEST_CASE("a request's path and query are decoded, and its headers joined")
{
    const Request request = parse_head("GET /a%2Fb+c?name=caf%C3%A9+x%2B&flag&=0&odd=%zz%4&name=2&sum=a=b HTTP/1.1\r\n"
                                       "Host: localhost\r\nACCEPT: 50%25\r\naccept: b\r\n\r\n");
    CHECK(request.method == "GET");
    CHECK(request.path == "/a/b+c");
    CHECK(request.query == Texts{{"name", "café x+"}, {"flag", ""}, {"odd", "%zz%4"}, {"sum", "a=b"}});
    CHECK(request.headers == Texts{{"host", "localhost"}, {"accept", "50%25, b"}});
    CHECK(body_length(request) == 0);
}

TEST_CASE("a head that is malformed or unfinished is refused")
{
    const std::string head =
        GENERATE("\r\n\r\n", "GET /\r\n\r\n", "GET / HTTP/1.1\r\nHost\r\n\r\n", "GET / HTTP/1.1\r\n",
                 "POST / HTTP/1.1\r\nContent-Length: 1\r\nContent-Length: 2\r\n\r\n");
    CHECK_THROWS_AS(parse_head(head), HttpError);
}

TEST_CASE("the response to HEAD is that to GET without its body")
{
    const Response response{404, "text/plain", "none", {{"Allow", "GET"}}};
    const std::string head = serialize_response(response, {"HEAD"});
    CHECK(head.starts_with("HTTP/1.1 404 Not Found\r\n"));
    CHECK(head.ends_with("Content-Length: 4\r\nConnection: close\r\nAllow: GET\r\n\r\n"));
    CHECK(serialize_response(response, {"GET"}) == head + "none");
}
