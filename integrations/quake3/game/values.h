// Reads recorded values in one way, whether a player or a kill cam's filter has them.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "reel.h"

namespace reel::quake3 {

class Values {
 public:
  explicit Values(const reel_frame* frame) : frame_(frame) {}
  Values(reel_player* player, double tick) : player_(player), tick_(tick) {}

  // These give nothing if the entity lacks the field.
  std::optional<int64_t> Int(uint64_t entity, reel_field field) const {
    int64_t value = 0;
    const bool found = Get(reel_frame_int, reel_get_int, entity, field, &value) != 0;
    return found ? std::optional(value) : std::nullopt;
  }

  std::optional<double> Real(uint64_t entity, reel_field field) const {
    double value = 0;
    const bool found = Get(reel_frame_real, reel_get_real, entity, field, &value) != 0;
    return found ? std::optional(value) : std::nullopt;
  }

  // These give what is empty.
  std::string Text(uint64_t entity, reel_field field) const {
    const char* bytes = "";
    size_t size = 0;
    Get(reel_frame_bytes, reel_get_bytes, entity, field, &bytes, &size);
    return {bytes, size};
  }

  std::vector<int64_t> Ints(uint64_t entity, reel_field field) const {
    std::vector<int64_t> list(Get(reel_frame_ints, reel_get_ints, entity, field, nullptr, 0));
    Get(reel_frame_ints, reel_get_ints, entity, field, list.data(), list.size());
    return list;
  }

 private:
  size_t Get(auto from_frame, auto from_player, auto... arguments) const {
    if (frame_ != nullptr) return from_frame(frame_, arguments...);
    return from_player(player_, tick_, arguments...);
  }

  const reel_frame* frame_ = nullptr;
  reel_player* player_ = nullptr;
  double tick_ = 0;
};

}  // namespace reel::quake3
