// Builds one page of a list.
#pragma once

#include <algorithm>
#include <string>
#include <string_view>

#include "reel/limits.h"

namespace reel {

inline constexpr size_t kPageBytes = 1 << 20;

// A size of 0 asks for the largest.
inline size_t PageSizeFor(size_t asked) {
  return asked == 0 ? kMaxPageSize : std::min(asked, kMaxPageSize);
}

// A page ends at the size that was asked for, or before it is too large for a gRPC message.
template <class Response>
class Page {
 public:
  explicit Page(size_t size = 0) : room_(PageSizeFor(size)) {}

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
  Response response_;
  size_t room_;
  size_t bytes_ = 0;
};

}  // namespace reel
