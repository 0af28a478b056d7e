// Scanning again and again with one of RocksDB's iterators.
#include <map>
#include <random>

#include "storage/db/database.h"
#include "storage/db/keys.h"
#include "tests/support/checks.h"
#include "tests/support/system.h"

namespace reel::test {
namespace {

TEST(Scanner, StaysWithinEachPrefixWhereverItWasBefore) {
  const TempDir dir;
  const std::shared_ptr<Database> database = Must(Database::Open(dir / "store", {}));
  std::mt19937 random(1);
  const auto any_prefix = [&] { return keys::Join(keys::kPostings, random() % 40); };
  const auto any_rest = [&] { return keys::Join("", random() % 200); };

  // The keys are spread over a compacted table, flushed tables and memory.
  std::map<std::string, std::map<std::string, std::string>> stored;  // By prefix.
  for (int layer = 0; layer < 5; ++layer) {
    ASSERT_OK(database->Flush());
    if (layer == 1) Must(database->Compact("a", "z"));
    Batch batch;
    for (int i = 0; i < 2000; ++i) {
      const std::string prefix = any_prefix();
      const std::string rest = any_rest();
      if (random() % 4 == 0) {
        stored[prefix].erase(rest);
        batch.Delete(prefix + rest);
      } else {
        stored[prefix][rest] = fmt::format("{:100}", random());
        batch.Put(prefix + rest, stored[prefix][rest]);
      }
    }
    ASSERT_OK(database->Write(batch));
  }

  using Pairs = std::vector<std::pair<std::string, std::string>>;
  Database::Scanner scanner(*database);
  for (int round = 0; round < 2000; ++round) {
    const std::string prefix = any_prefix();
    const std::string from = any_rest();
    const size_t limit = 1 + random() % 100;
    Pairs scanned;
    ASSERT_OK(scanner.Scan(prefix, from, [&](std::string_view rest, std::string_view value) {
      scanned.emplace_back(rest, value);
      return scanned.size() < limit;
    }));
    Pairs expected(stored[prefix].lower_bound(from), stored[prefix].end());
    expected.resize(std::min(limit, expected.size()));
    ASSERT_EQ(scanned, expected) << "round " << round;
  }
}

}  // namespace
}  // namespace reel::test
