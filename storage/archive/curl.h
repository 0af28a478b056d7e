// What the archive's requests share of libcurl.
#pragma once

#include <memory>
#include <string>

#include "core/base/text.h"
#include "curl/curl.h"
#include "pugixml.hpp"

namespace reel {

using CurlHeaders = std::unique_ptr<curl_slist, void (*)(curl_slist*)>;

inline std::string UrlEscaped(const std::string& text) {
  const std::unique_ptr<char, void (*)(void*)> escaped(
      curl_easy_escape(nullptr, text.data(), static_cast<int>(text.size())), curl_free);
  return escaped.get();
}

// The code and the message of one of AWS's <Error> elements, each after a separator if it is there.
inline std::string DescribeAwsError(const pugi::xml_node& error) {
  constexpr size_t kMaxBytes = 500;
  const std::string code = error.child_value("Code");
  const std::string message = error.child_value("Message");
  const std::string text =
      (code.empty() ? "" : " " + code) + (message.empty() ? "" : ": " + message);
  return Printable(text.substr(0, kMaxBytes));
}

}  // namespace reel
