// HTTP's requests and responses, as plain values.
#pragma once

#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "absl/status/statusor.h"

namespace reel {

struct HttpRequest {
  std::string method;
  std::string target;
  std::map<std::string, std::string, std::less<>> headers;  // By name, in lower case.
  bool is_version_1_0 = false;
  bool keep_alive = false;
  bool accepts_gzip = false;
  bool has_body = false;
  std::optional<std::string> parse_error;  // If it is set, nothing else is.

  std::string_view Header(std::string_view name) const;  // Empty if it is absent.
};

struct HttpHead {
  int status = 200;
  // Text from a caller or a match must be percent-encoded before it goes in a value.
  std::vector<std::pair<std::string, std::string>> headers;
};

// A request's path and query, decoded. It keeps the first error in a parameter, so that a route can
// read them all and then check once.
class RequestTarget {
 public:
  // `text` starts with a slash.
  static absl::StatusOr<RequestTarget> Parse(std::string_view text);

  const std::vector<std::string>& path() const { return path_; }

  // Each reads a parameter of the query. One that is absent or empty gives "", nothing or false.
  std::string Text(std::string_view name);
  std::string Token(std::string_view name);  // One that the service gave, which may be long.
  std::vector<std::string> All(std::string_view name);  // Any other may be given only once.
  std::optional<int64_t> Integer(std::string_view name, int64_t max);
  std::optional<double> Real(std::string_view name);
  bool Flag(std::string_view name);
  // Gives the first error. It also fails if the query has a parameter that has not been read.
  absl::Status Check() const;

  // The same query, with one parameter set.
  std::string QueryWith(const std::string& name, const std::string& value) const;

 private:
  const std::string* Find(std::string_view name);

  std::vector<std::string> path_;
  std::multimap<std::string, std::string, std::less<>> query_;
  std::vector<std::string_view> known_;
  absl::Status status_;
};

// A proxy may send a whole URL as the target. This leaves its path and query there, and makes its
// host the Host header.
void SplitAbsoluteTarget(HttpRequest& request);

std::string PercentEncoded(std::string_view text);
std::string Gzipped(std::string_view bytes);
int HttpStatusOf(const absl::Status& status);

}  // namespace reel
