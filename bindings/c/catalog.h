// What the functions that ask a source for a list share.
#pragma once

#include "bindings/c/lists.h"
#include "bindings/c/sources.h"

namespace reel::c {

// Makes a list of what `query` gives, which is a vector or an error.
reel_result QuerySource(reel_source* source, reel_list** list, const auto& query) {
  return MakeHandle(list, [&]() -> ListResult {
    REEL_RETURN_IF_ERROR(CheckNotNull(source));
    REEL_ASSIGN_OR_RETURN(auto values, query(*source->source));
    return NewList(std::move(values));
  });
}

}  // namespace reel::c
