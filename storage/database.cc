#include "storage/database.h"

#include "rocksdb/db.h"
#include "rocksdb/env.h"
#include "rocksdb/write_batch.h"

#include "core/match/status.h"

namespace reel {
namespace {

// RocksDB's own log aborts the process when the disk is full. What matters comes back as a status.
class NoLog final : public rocksdb::Logger {
 public:
  using rocksdb::Logger::Logv;
  void Logv(const char* /*format*/, va_list /*arguments*/) override {}
};

absl::Status Converted(const rocksdb::Status& status) {
  if (status.ok()) return absl::OkStatus();
  return (status.IsCorruption() ? DataLoss : Unavailable)("the store failed: {}",
                                                          status.ToString());
}

// The first key after all those with this prefix, whose first byte is a letter.
std::string PastPrefix(std::string_view prefix) {
  std::string key(prefix.substr(0, prefix.find_last_not_of('\xFF') + 1));
  ++key.back();
  return key;
}

}  // namespace

absl::StatusOr<std::unique_ptr<Database>> Database::Open(const std::filesystem::path& directory,
                                                         const DatabaseOptions& options) {
  const std::filesystem::path path = directory / "rocksdb";
  std::error_code error;
  if (!options.create && !exists(path, error))
    return NotFound("there is no store in {}", directory.string());
  create_directories(path, error);
  if (error)
    return FailedPrecondition("cannot make a store in {}: {}", directory.string(), error.message());

  rocksdb::Options settings;
  settings.create_if_missing = options.create;
  if (options.env != nullptr) settings.env = options.env;
  settings.info_log = std::make_shared<NoLog>();
  // The default opens a log that is damaged in the middle, and silently drops all that follows.
  settings.wal_recovery_mode = rocksdb::WALRecoveryMode::kTolerateCorruptedTailRecords;

  rocksdb::DB* db = nullptr;
  const rocksdb::Status status = rocksdb::DB::Open(settings, path.string(), &db);
  if (status.IsIOError() && status.ToString().find("/LOCK") != std::string::npos &&
      status.ToString().find(" lock ") != std::string::npos) {
    return FailedPrecondition("the store in {} is in use; if reeld has it, ask reeld instead",
                              directory.string());
  }
  REEL_RETURN_IF_ERROR(At(directory.string(), Converted(status)));
  return std::unique_ptr<Database>(new Database(db));
}

Database::Database(rocksdb::DB* db) : db_(db) {}
Database::~Database() = default;

absl::StatusOr<std::optional<std::string>> Database::Get(std::string_view key) const {
  std::string value;
  const rocksdb::Status status = db_->Get({}, key, &value);
  if (status.IsNotFound()) return std::nullopt;
  REEL_RETURN_IF_ERROR(Converted(status));
  return value;
}

absl::Status Database::Scan(std::string_view prefix, std::string_view from, Direction direction,
                            const Visitor& visit) const {
  const std::string past = PastPrefix(prefix);
  const rocksdb::Slice lower(prefix);
  const rocksdb::Slice upper(past);
  rocksdb::ReadOptions options;
  options.iterate_lower_bound = &lower;
  options.iterate_upper_bound = &upper;
  const std::unique_ptr<rocksdb::Iterator> it(db_->NewIterator(options));
  const std::string start = std::string(prefix).append(from);
  const bool forward = direction == Direction::kForward;
  forward ? it->Seek(start) : it->SeekForPrev(start);
  while (it->Valid() &&
         visit(it->key().ToStringView().substr(prefix.size()), it->value().ToStringView())) {
    forward ? it->Next() : it->Prev();
  }
  return Converted(it->status());
}

absl::Status Database::Write(const Changes& changes) {
  if (changes.empty()) return absl::OkStatus();
  rocksdb::WriteBatch batch;
  for (const auto& [key, value] : changes) {
    REEL_RETURN_IF_ERROR(Converted(value ? batch.Put(key, *value) : batch.Delete(key)));
  }
  rocksdb::WriteOptions options;
  options.sync = true;
  return Converted(db_->Write(options, &batch));
}

}  // namespace reel
