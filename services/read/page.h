#pragma once

#include <algorithm>
#include <string>
#include <string_view>

#include "reel/limits.h"

namespace reel {

// A page ends at the size asked for, or before it would trouble gRPC.
template <class Response>
class Page {
 public:
  explicit Page(size_t asked = 0)
      : room_(asked == 0 ? kMaxPageSize : std::min(asked, kMaxPageSize)) {}

  void StopAt(std::string_view token) { response_.set_next_page_token(std::string(token)); }

  // If there is no room, the next page is to start at `token`, and this returns false.
  template <class Item>
  bool Add(Item* (Response::*add)(), const Item& item, std::string_view token) {
    if (room_ == 0 || bytes_ > kPageBytes) {
      StopAt(token);
      return false;
    }
    --room_;
    bytes_ += item.ByteSizeLong();
    *(response_.*add)() = item;
    return true;
  }

  Response Finish() { return std::move(response_); }

 private:
  static constexpr size_t kPageBytes = 1 << 20;

  Response response_;
  size_t room_;
  size_t bytes_ = 0;
};

}  // namespace reel
