// Making what goes into the bucket: a closed match's .reel file, and its card.
#pragma once

#include <filesystem>
#include <memory>
#include <string>

#include "internal/journal.pb.h"
#include "storage/archive/archive.h"
#include "storage/db/database.h"

namespace reel {

// The most that S3 takes in one request.
inline constexpr uint64_t kMaxArchivedBytes = uint64_t{5} << 30;
// So that their stubs fit in one entry of a cluster's log.
inline constexpr int kMaxArchivedRuns = 40'000;

struct Packed {
  std::shared_ptr<InputBytes> file;  // It has no name, and goes when this does.
  internal::Record::Archive record;
};

// Writes every chunk that the match has, here or in the archive, to a file in `scratch`, and reads
// them all back. It fails as Unavailable if trying again may help.
absl::StatusOr<Packed> Pack(const Database& database, Archive& archive, const std::string& match,
                            const internal::StoredMatch& entry,
                            const std::filesystem::path& scratch);

// Of the match as it is or, given the record, as that will leave it.
absl::StatusOr<std::string> WriteCard(const Database& database, const std::string& match,
                                      const internal::StoredMatch& entry,
                                      const internal::Record::Archive* record);
absl::StatusOr<internal::Card> ReadCard(std::string bytes);

}  // namespace reel
