// Where a match is kept, as scripts describe it: {"path"} or {"bytes"} for a file, or {"url",
// "token", "tls_roots"} for a service.
#pragma once

#include <reel.h>

#include <memory>
#include <string>

#include "variant.h"

namespace reel_godot {

using SourceHandle = std::unique_ptr<reel_source, decltype(&reel_source_free)>;

// It holds no Variant, so any thread may use it.
struct Source {
  explicit Source(const Variant& description);

  // If it is null, reel_last_error says why.
  SourceHandle Open() const;

  std::string path;
  std::string bytes;
  std::string url;
  std::string token;
  std::string tls_roots;
};

// The methods that scripts call return this: why a call failed, or nothing.
inline std::string ErrorOf(reel_result result) {
  return result != REEL_OK ? reel_last_error() : "";
}

}  // namespace reel_godot
