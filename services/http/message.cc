#include "services/http/message.h"

#include <glib.h>

#include <algorithm>
#include <memory>

#include "absl/strings/ascii.h"
#include "absl/strings/escaping.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_replace.h"
#include "absl/strings/str_split.h"
#include "fmt/format.h"
#include "zlib.h"

#include "core/base/address.h"
#include "core/base/status.h"
#include "core/base/text.h"
#include "core/model/checks.h"

namespace reel {
namespace {

// Takes a string that GLib has allocated, or null.
std::string TakeString(char* text) {
  const std::unique_ptr<char, decltype(&g_free)> owner(text, g_free);
  return text != nullptr ? text : "";
}

absl::StatusOr<std::string> PercentDecoded(absl::string_view text) {
  if (text.empty()) return "";
  const std::unique_ptr<GBytes, decltype(&g_bytes_unref)> decoded(
      g_uri_unescape_bytes(text.data(), std::ssize(text), nullptr, nullptr), g_bytes_unref);
  if (decoded == nullptr) {
    return InvalidArgument("the address has a % that two hexadecimal digits do not follow");
  }
  size_t size = 0;
  const void* bytes = g_bytes_get_data(decoded.get(), &size);
  return std::string(static_cast<const char*>(bytes), size);
}

absl::StatusOr<std::string> FormDecoded(absl::string_view text) {
  return PercentDecoded(absl::StrReplaceAll(text, {{"+", " "}}));
}

}  // namespace

std::string_view HttpRequest::Header(std::string_view name) const {
  const auto found = headers.find(name);
  return found == headers.end() ? std::string_view() : found->second;
}

void SplitAbsoluteTarget(HttpRequest& request) {
  if (request.target.starts_with('/')) return;
  char* host = nullptr;
  char* path = nullptr;
  char* query = nullptr;
  const auto flags = static_cast<GUriFlags>(G_URI_FLAGS_ENCODED | G_URI_FLAGS_PARSE_RELAXED);
  g_uri_split(request.target.c_str(), flags, /*scheme=*/nullptr, /*userinfo=*/nullptr, &host,
              /*port=*/nullptr, &path, &query, /*fragment=*/nullptr, /*error=*/nullptr);
  const std::string host_text = TakeString(host);
  const std::string path_text = TakeString(path);
  const std::string query_text = TakeString(query);
  if (host_text.empty()) return;

  request.headers["host"] = Address{.host = host_text}.ToString();
  request.target = path_text.empty() ? "/" : path_text;
  if (!query_text.empty()) request.target += "?" + query_text;
}

absl::StatusOr<RequestTarget> RequestTarget::Parse(std::string_view text) {
  using Pair = std::pair<absl::string_view, absl::string_view>;
  if (!text.starts_with('/')) return InvalidArgument("the address must start with a slash");
  const Pair parts =
      absl::StrSplit(absl::string_view(text.data() + 1, text.size() - 1), absl::MaxSplits('?', 1));
  RequestTarget target;
  for (const absl::string_view segment : absl::StrSplit(parts.first, '/')) {
    // A browser would resolve "." or "..", however they are encoded, so they can be given as "=..".
    REEL_ASSIGN_OR_RETURN(target.path_.emplace_back(),
                          PercentDecoded(absl::StripPrefix(segment, "=")));
  }
  for (const absl::string_view parameter : absl::StrSplit(parts.second, '&', absl::SkipEmpty())) {
    const Pair halves = absl::StrSplit(parameter, absl::MaxSplits('=', 1));
    REEL_ASSIGN_OR_RETURN(std::string name, FormDecoded(halves.first));
    REEL_ASSIGN_OR_RETURN(std::string value, FormDecoded(halves.second));
    target.query_.emplace(std::move(name), std::move(value));
  }
  return target;
}

const std::string* RequestTarget::Find(std::string_view name) {
  if (std::ranges::count(known_, name) == 0) known_.push_back(name);
  if (query_.count(name) > 1) status_.Update(InvalidArgument("{} is given twice", Quoted(name)));
  const auto found = query_.find(name);
  return found == query_.end() || found->second.empty() ? nullptr : &found->second;
}

std::string RequestTarget::Text(std::string_view name) {
  const std::string* text = Find(name);
  if (text == nullptr) return "";
  status_.Update(CheckLabel(name, *text));
  return *text;
}

std::string RequestTarget::Token(std::string_view name) {
  const std::string* text = Find(name);
  if (text == nullptr) return "";
  if (!IsUtf8(*text)) status_.Update(InvalidArgument("{} is not one that this service gave", name));
  return *text;
}

std::vector<std::string> RequestTarget::All(std::string_view name) {
  known_.push_back(name);
  std::vector<std::string> values;
  for (auto [given, end] = query_.equal_range(name); given != end; ++given) {
    if (!given->second.empty()) values.push_back(given->second);
  }
  return values;
}

std::optional<int64_t> RequestTarget::Integer(std::string_view name, int64_t max) {
  const std::string* text = Find(name);
  if (text == nullptr) return std::nullopt;
  int64_t number = 0;
  if (absl::SimpleAtoi(*text, &number) && number >= 0 && number <= max) return number;
  status_.Update(
      InvalidArgument("{} must be a whole number from 0 to {}, not {}", name, max, Quoted(*text)));
  return std::nullopt;
}

std::optional<double> RequestTarget::Real(std::string_view name) {
  const std::string* text = Find(name);
  if (text == nullptr) return std::nullopt;
  double number = 0;
  if (absl::SimpleAtod(*text, &number)) return number;
  status_.Update(InvalidArgument("{} must be a number, not {}", name, Quoted(*text)));
  return std::nullopt;
}

bool RequestTarget::Flag(std::string_view name) {
  const std::string* text = Find(name);
  bool flag = false;
  if (text != nullptr && !absl::SimpleAtob(*text, &flag)) {
    status_.Update(InvalidArgument("{} must be true or false, not {}", name, Quoted(*text)));
  }
  return flag;
}

absl::Status RequestTarget::Check() const {
  for (const auto& [name, value] : query_) {
    if (std::ranges::count(known_, name) > 0) continue;
    return InvalidArgument("there is no parameter {} here; it takes {}", Quoted(name),
                           known_.empty() ? "none" : fmt::to_string(fmt::join(known_, ", ")));
  }
  return status_;
}

std::string RequestTarget::QueryWith(const std::string& name, const std::string& value) const {
  auto query = query_;
  query.erase(name);
  query.emplace(name, value);
  std::string text;
  for (const auto& [key, given] : query) {
    text += fmt::format("{}{}={}", text.empty() ? '?' : '&', PercentEncoded(key),
                        PercentEncoded(given));
  }
  return text;
}

std::string PercentEncoded(std::string_view text) {
  const auto* bytes = reinterpret_cast<const guint8*>(text.data());
  return text.empty() ? "" : TakeString(g_uri_escape_bytes(bytes, text.size(), nullptr));
}

std::string Gzipped(std::string_view bytes) {
  constexpr int kGzipWindow = MAX_WBITS + 16;
  z_stream stream{};
  deflateInit2(&stream, Z_DEFAULT_COMPRESSION, Z_DEFLATED, kGzipWindow, MAX_MEM_LEVEL - 1,
               Z_DEFAULT_STRATEGY);
  std::string packed(deflateBound(&stream, bytes.size()), '\0');
  stream.next_in = reinterpret_cast<Bytef*>(const_cast<char*>(bytes.data()));
  stream.avail_in = bytes.size();
  stream.next_out = reinterpret_cast<Bytef*>(packed.data());
  stream.avail_out = packed.size();
  deflate(&stream, Z_FINISH);
  packed.resize(stream.total_out);
  deflateEnd(&stream);
  return packed;
}

int HttpStatusOf(const absl::Status& status) {
  using enum absl::StatusCode;
  static const std::map<absl::StatusCode, int> codes = {
      {kInvalidArgument, 400},  {kFailedPrecondition, 400}, {kUnauthenticated, 401},
      {kPermissionDenied, 403}, {kNotFound, 404},           {kUnimplemented, 405},
      {kOutOfRange, 416},       {kResourceExhausted, 429},  {kUnavailable, 503}};
  const auto found = codes.find(status.code());
  return found == codes.end() ? 500 : found->second;
}

}  // namespace reel
