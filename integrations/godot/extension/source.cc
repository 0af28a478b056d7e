#include "source.h"

namespace reel_godot {

Source::Source(const Variant& description)
    : path(description["path"].ToText()),
      bytes(description["bytes"].ToBytes()),
      url(description["url"].ToText()),
      token(description["token"].ToText()),
      tls_roots(description["tls_roots"].ToText()) {}

SourceHandle Source::Open() const {
  reel_source* source = nullptr;
  if (!bytes.empty()) {
    reel_open_bytes(bytes.data(), bytes.size(), &source);
  } else if (url.empty()) {
    reel_open_file(path.c_str(), &source);
  } else {
    // A game that quits waits for its calls, so they get no longer than its recording does.
    const reel_connect_options options{.size = sizeof(options),
                                       .token = token.c_str(),
                                       .tls_roots = tls_roots.c_str(),
                                       .call_timeout_seconds = 5};
    reel_connect(url.c_str(), &options, &source);
  }
  return {source, reel_source_free};
}

}  // namespace reel_godot
