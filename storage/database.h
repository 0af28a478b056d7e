// RocksDB, with the options that keep its promises and the few operations that the store needs.
#pragma once

#include <filesystem>
#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include "absl/status/statusor.h"

namespace rocksdb {
class DB;
class Env;
}  // namespace rocksdb

namespace reel {

struct DatabaseOptions {
  bool create = true;
  rocksdb::Env* env = nullptr;  // The disk; null for the real one.
};

// Safe to use from any thread.
class Database {
 public:
  using Changes =
      std::map<std::string, std::optional<std::string>, std::less<>>;  // Nothing deletes.
  // Returns whether to go on. It is given the key without the prefix.
  using Visitor = std::function<bool(std::string_view key, std::string_view value)>;
  enum class Direction { kForward, kBackward };

  static absl::StatusOr<std::unique_ptr<Database>> Open(const std::filesystem::path& directory,
                                                        const DatabaseOptions& options);
  ~Database();

  absl::StatusOr<std::optional<std::string>> Get(std::string_view key) const;
  // Visits the keys with this prefix, starting at `prefix + from` or the nearest beyond it.
  absl::Status Scan(std::string_view prefix, std::string_view from, Direction direction,
                    const Visitor& visit) const;
  // All or nothing, and synced before it returns.
  absl::Status Write(const Changes& changes);

 private:
  explicit Database(rocksdb::DB* db);

  std::unique_ptr<rocksdb::DB> db_;
};

}  // namespace reel
