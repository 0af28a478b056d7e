// The service in this process, with no daemon and no network: for a listen server, a tool or a
// test.
//
//   auto service = reel::OpenStore("replays");
//   reel::Recorder recorder(header, (*service)->NewSink());
//
// One process at a time may have a store open. One that is still open when the process exits is
// closed then, after its recorders. The thread rules are those of reel/source.h.
#pragma once

#include <filesystem>
#include <memory>

#include "absl/status/statusor.h"

#include "reel/source.h"

namespace reel {

struct StoreOptions {
  bool create = true;            // Whether to make a store if the directory has none.
  std::filesystem::path config;  // reeld's, for reading archived matches. Only [archive] is used.
};

absl::StatusOr<std::unique_ptr<Service>> OpenStore(const std::filesystem::path& directory,
                                                   const StoreOptions& options = {});

}  // namespace reel
