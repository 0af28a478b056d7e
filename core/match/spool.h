// A spool is one writer's records in a file: its claim, and then those that the service had not
// acknowledged. docs/format.md gives the bytes.
#pragma once

#include <cstdint>
#include <filesystem>
#include <memory>
#include <string>

#include "absl/status/statusor.h"

#include "core/match/file_blocks.h"
#include "core/match/record_sink.h"

namespace reel {

inline constexpr std::string_view kSpoolExtension = ".spool";

std::string SpoolBlock(const v1::Record& record);
bool ParseSpoolBlock(const std::optional<Block>& block, v1::Record& record);

// A recorder's own, which is locked for as long as it has it. For one thread at a time.
class Spool {
 public:
  // Makes the directory if need be, and fails unless spools can be written in it.
  static absl::Status Prepare(const std::filesystem::path& directory);
  // Whether a running recorder has this one.
  static bool IsInUse(const std::filesystem::path& path);

  // Gives null if it cannot be made.
  static std::unique_ptr<Spool> Create(const std::filesystem::path& directory,
                                       const v1::Record& claim);
  Spool(const Spool&) = delete;
  Spool& operator=(const Spool&) = delete;
  ~Spool();

  uint64_t size() const { return size_; }
  // Gives false, having added nothing, if the disk does not take it.
  bool Append(const v1::Record& record);
  // Reads the record at `offset`, and moves that past it.
  absl::StatusOr<SharedRecord> Read(uint64_t& offset) const;
  void Sync();
  void Remove();

 private:
  Spool(std::filesystem::path path, int file) : path_(std::move(path)), file_(file) {}
  bool Write(std::string_view bytes);

  const std::filesystem::path path_;
  const int file_;
  uint64_t size_ = 0;
  uint64_t synced_ = 0;
};

}  // namespace reel
