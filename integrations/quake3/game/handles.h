// Ownership of reel.h's handles, and its errors as exceptions.
#pragma once

#include <memory>
#include <stdexcept>

#include "reel.h"

namespace reel::quake3 {

struct HandleDeleter {
  void operator()(reel_list* list) const { reel_list_free(list); }
  void operator()(reel_player* player) const { reel_player_free(player); }
  void operator()(reel_recorder* recorder) const { reel_recorder_free(recorder); }
  void operator()(reel_schema* schema) const { reel_schema_free(schema); }
  void operator()(reel_source* source) const { reel_source_free(source); }
};

template <class T>
using Handle = std::unique_ptr<T, HandleDeleter>;

inline void Check(reel_result result) {
  if (result != REEL_OK) throw std::runtime_error(reel_last_error());
}

// Calls a function whose last parameter takes a new handle.
template <class T>
Handle<T> Open(auto function, auto... arguments) {
  T* handle = nullptr;
  Check(function(arguments..., &handle));
  return Handle<T>(handle);
}

}  // namespace reel::quake3
