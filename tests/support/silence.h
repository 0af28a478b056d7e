// A service that never answers, as a recorder meets it in an outage.
#pragma once

#include <memory>

#include "core/remote/record_sink.h"

namespace reel::test {

inline std::unique_ptr<ChunkSink> NewSilentSink() {
  class Silence final : public RecordChannel {
    void OnRecordQueued() override {}
    absl::Status connection_status() const override {
      return absl::UnavailableError("it is silent");
    }
  };
  return NewRecordSink(std::make_shared<Silence>());
}

}  // namespace reel::test
